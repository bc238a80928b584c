// A fixture: writes files under a fresh folder, and prints outcomes without that folder's name.
const fs = require('node:fs');
const { createRequire } = require('node:module');
const os = require('node:os');
const path = require('node:path');

module.exports = (files) => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'modules-')));
  process.on('exit', () => fs.rmSync(root, { recursive: true }));
  const all = { 'importer.cjs': 'module.exports = (...a) => import(a[0], a[1]);', ...files };
  for (const [name, content] of Object.entries(all)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content.link === 'string') fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }
  const show = (...values) =>
    console.log(
      require('node:util')
        .formatWithOptions({ breakLength: Infinity, compact: true, depth: 4 }, ...values)
        .replaceAll(root, '~'),
    );
  const describe = (error) => `${error.name} ${error.code} ${error.message.split(/\n|\. /)[0]}`;
  const attempt = async (label, step) => {
    try {
      show(label, '=>', await step());
    } catch (error) {
      show(label, 'throws', describe(error));
    }
  };
  const require_ = createRequire(`${root}/main.cjs`);
  return { root, show, attempt, require: require_, import: require_('./importer.cjs') };
};

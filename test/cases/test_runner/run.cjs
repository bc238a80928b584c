const { run } = require('node:test');
const { spec } = require('node:test/reporters');

const events = run({ cwd: `${__dirname}/fixtures`, files: ['marks.mjs', 'exits.cjs'], only: true });
events.on('test:fail', ({ name, details }) => console.log(name, details.error.exitCode));
events
  .compose(spec)
  .toArray()
  .then((chunks) => console.log(chunks.join('').match(/^ *[▶✔✖] [a-z. ]*[a-z]/gm)));

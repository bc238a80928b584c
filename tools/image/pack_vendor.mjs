// A build step: bundles each npm package of BUNDLES as the default export of `gyre:vendor/NAME`.
// A package's `require` of a Node builtin gets gyre's.
// Usage: pack_vendor.mjs BUNDLES PACK

import { readFileSync } from 'node:fs';
import { requireVendor, VENDOR_FOLDER } from './packages.mjs';
import { writeSourcePack } from './source_pack.mjs';

const [bundles, pack] = process.argv.slice(2);
const esbuild = requireVendor('esbuild');

const PROLOGUE =
  "const require = $load('gyre:modules/builtin_modules').requireBuiltin; const module = { exports: {} };";

const modules = new Map();
for (const [name, { entry, alias }] of Object.entries(JSON.parse(readFileSync(bundles, 'utf8')))) {
  const { outputFiles } = esbuild.buildSync({
    absWorkingDir: VENDOR_FOLDER,
    entryPoints: [requireVendor.resolve(entry)],
    alias,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    write: false,
  });
  const body = `((exports) => {${outputFiles[0].text}\n})(module.exports);`;
  modules.set(`gyre:vendor/${name}`, `${PROLOGUE} ${body} $exports.default = module.exports;`);
}
writeSourcePack(pack, modules);

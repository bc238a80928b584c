import fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';

const folder = fs.mkdtempSync(`${tmpdir()}/gyre-`);
const imports = {
  '#empty': '',
  '#up': './.. ',
  '#first': ['', './a.mjs'],
  '#slashes': './/a.mjs',
  '#next': ['self', './a.mjs'],
};
fs.writeFileSync(
  `${folder}/package.json`,
  JSON.stringify({ name: 'self', exports: '../invalid', imports }),
);
fs.writeFileSync(`${folder}/a.mjs`, '');

for (const name of Object.keys(imports)) {
  try {
    console.log(
      name,
      createRequire(`${folder}/a.mjs`).resolve(name).split('gyre-').at(-1).slice(6),
    );
  } catch (error) {
    console.log(name, error.code);
  }
}
const plain = await import(`${folder}/a.mjs`);
for (const suffix of ['?', '#', '?#', '?a', '##', '??']) {
  console.log(suffix, (await import(`${folder}/a.mjs${suffix}`)) === plain);
}
fs.rmSync(folder, { recursive: true });

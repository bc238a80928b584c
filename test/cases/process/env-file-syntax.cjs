const fs = require('node:fs');
const { parseEnv } = require('node:util');

const text = String.raw`
PLAIN=1
SPACED = two words # and a comment
export DOUBLE="a\nb"
SINGLE='a\nb'
LINES="one
two"
NO_VALUE
EMPTY=
# SKIPPED=1
HASH=a#b
QUOTED_HASH="a#b" # c
INNER=a"b"=c
TWICE=1
TWICE=2
OPEN="never closed
LAST=中`;
console.log({ ...parseEnv(text) });
console.log(JSON.stringify(parseEnv(text.replaceAll('\n', '\r\n'))));

const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/case-`);
fs.writeFileSync(`${folder}/.env`, 'CASE_NEW=file\nCASE_SET=file\n');
process.chdir(folder);
process.env.CASE_SET = '';
process.loadEnvFile();
console.log([process.env.CASE_NEW, process.env.CASE_SET]);
fs.rmSync(folder, { recursive: true });

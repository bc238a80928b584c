const { execFileSync } = require('node:child_process');

const option = '--network-family-autoselection-attempt-timeout=123';
const code = 'require("net").getDefaultAutoSelectFamilyAttemptTimeout()';
console.log(Number(execFileSync(process.execPath, [option, '-p', code])));

const util = require('node:util');
const attempt = require('./attempt.cjs');

for (const errno of [-2, -4095, -99999, 2, 'a']) {
  attempt(() => [util.getSystemErrorName(errno), util.getSystemErrorMessage(errno)]);
}
console.log(util.getSystemErrorMap().get(-13), util.convertProcessSignalToExitCode('SIGTERM'));
const error = util._exceptionWithHostPort(-111, 'connect', 'host', 80, 'here');
console.log(error.message, { ...error });

function inner() {
  return util.getCallSites(2);
}
(function outer() {
  for (const site of inner())
    console.log(site.functionName, site.scriptName === __filename, site.lineNumber);
})();
attempt(() => util.getCallSites(0));

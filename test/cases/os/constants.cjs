const legacy = require('node:constants');
const { constants } = require('node:os');

console.log(JSON.stringify(constants), Object.isFrozen(constants.signals));
console.log(
  legacy.ENOENT,
  legacy.SIGTERM,
  legacy.O_CREAT,
  legacy.RTLD_NOW,
  Object.isFrozen(legacy),
);

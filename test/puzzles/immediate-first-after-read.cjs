// No race here. A read completes in the poll phase, and check comes before the next timers phase.
const { readFile } = require('node:fs');

readFile(__filename, () => {
  setTimeout(console.log, 0, 'timeout');
  setImmediate(console.log, 'immediate');
});

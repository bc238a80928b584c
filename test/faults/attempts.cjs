// Runs a table of attempts, and prints how each ended.

const { writeSync } = require('node:fs');

async function attempt(work) {
  try {
    return (await work()) ?? 'done';
  } catch (error) {
    return error.code ?? error.name;
  }
}

module.exports = async (table, around = (run) => run()) => {
  // An attempt that never settles lets the loop end with this code.
  process.exitCode = 2;
  for (const [name, work] of Object.entries(table)) {
    const outcome = await around(() => attempt(work));
    const line = Buffer.from(`${name}: ${outcome}\n`);
    for (let sent = 0; sent < line.length; ) sent += writeSync(1, line, sent);
  }
  process.exitCode = 0;
};

const fs = require('node:fs');

const ATTEMPTS = {
  async readsMissing() {
    await fs.promises.readFile(`${__filename}.missing`);
  },
  async statsMissing() {
    await fs.promises.stat(`${__filename}.missing`);
  },
};

(async () => {
  for (const [name, attempt] of Object.entries(ATTEMPTS)) {
    const { stack, message } = await attempt().catch((error) => error);
    console.log(name, stack.startsWith(`Error: ${message}\n`), stack.includes(name));
  }
})();

// Fills a worker's heap in several ways.

const { once } = require('node:events');
const { Worker } = require('node:worker_threads');

const FILLS = {
  objects: 'for (let list; ; ) list = { list };',
  array: 'for (const list = []; ; ) list.push(0.5);',
  map: 'for (const map = new Map(); ; ) map.set({}, 0);',
  catching: 'for (const list = []; ; ) try { list.push([0]); } catch {}',
  oneString: "'ą'.repeat(2 ** 25).toUpperCase(); for (;;);",
  json: "JSON.parse('[' + '{},'.repeat(2 ** 20) + '0]'); for (;;);",
  timers: 'for (;;) setTimeout(Date, 1e9);',
  ticks: 'for (;;) process.nextTick(Date);',
  exiting: "process.on('exit', () => { for (let list; ; ) list = { list }; });",
};

const resourceLimits = { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 1 };
const fill = (code) => () => once(new Worker(code, { eval: true, resourceLimits }), 'exit');

require('./attempts.cjs')(
  Object.fromEntries(Object.entries(FILLS).map(([name, code]) => [name, fill(code)])),
);

// What the files of areas/ build on. Each exports a function for each area that it describes,
// which gives:
//   live      by name, functions that make an object whose methods are to be called
//   recipes   by a pattern of entry points' names, functions that give valid arguments. They get
//             the live object and a generator. `Function` stands for a callback.
// An area with neither is still walked, and called with guessed arguments.

const { readdirSync } = require('node:fs');
const { attempt } = require('./trap.cjs');

const PATIENCE_MS = 20000;
const { setTimeout, clearTimeout } = globalThis;
const ignore = () => {};
const owned = [];

function dispose(object) {
  attempt(() => object instanceof Promise && object.then(dispose, ignore));
  for (const key of ['destroy', 'close', 'terminate', 'disable', 'unref']) {
    attempt(() => object[key]());
  }
}

/** Has an object disposed of when its entry point is done. */
function own(object) {
  owned.push(object);
  object.on?.('error', ignore);
  return object;
}

const disposeOwned = () => owned.splice(0).forEach(dispose);

/** Fails if earlier calls have left the process unable to bring the event. */
function event(emitter, name) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no ${name} event`)), PATIENCE_MS);
    emitter.once('error', reject).once(name, (...values) => {
      clearTimeout(timer);
      resolve(values);
    });
  });
}

function describeArea(area) {
  const files = readdirSync(`${__dirname}/areas`);
  const areas = Object.assign({}, ...files.map((file) => require(`./areas/${file}`)));
  return areas[area]?.() ?? {};
}

const bytes = (length = 96) => Buffer.alloc(length, 'a');

module.exports = { bytes, describeArea, dispose, disposeOwned, event, ignore, own };

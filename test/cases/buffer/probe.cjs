// What the cases on text, paths and URLs share.
const { inspect } = require('node:util');

function outcome(call) {
  try {
    return inspect(call(), { breakLength: Infinity, compact: true, depth: 4 });
  } catch (error) {
    return `${error.name} ${error.code}: ${error.message}`;
  }
}

/** Prints each call's source, and its result or error. */
function show(...calls) {
  for (const call of calls) {
    console.log(`${`${call}`.replace(/^\(\) =>\s*/, '').replace(/\s+/g, ' ')} -> ${outcome(call)}`);
  }
}

/** Prints the result or error of one function for each input. */
function table(inputs, call) {
  for (const input of inputs)
    console.log(`${outcome(() => input)} -> ${outcome(() => call(input))}`);
}

/** Prints one hash of the results for many seeded inputs. */
function sweep(name, count, call) {
  let seed = 1;
  const below = (limit) => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % limit;
  };
  const pick = (items) => items[below(items.length)];
  const list = (items, most) => Array.from({ length: below(most + 1) }, () => pick(items));
  let hash = 0;
  for (let i = 0; i < count; i++) {
    for (const unit of JSON.stringify(call({ below, pick, list }))) {
      hash = (Math.imul(hash, 31) + unit.codePointAt(0)) | 0;
    }
  }
  console.log(name, hash);
}

module.exports = { show, sweep, table };

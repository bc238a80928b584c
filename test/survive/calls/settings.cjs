// The states that a script can put the language in around a call.

const { noteCall } = require('./natives.cjs');
const { Trap } = require('./trap.cjs');

const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

const HOLDERS = {
  Array: Array.prototype,
  ArrayBuffer: ArrayBuffer.prototype,
  ArrayIterator: getPrototypeOf([].values()),
  Function: Function.prototype,
  Map: Map.prototype,
  Object: Object.prototype,
  'Object itself': Object,
  Promise: Promise.prototype,
  'Promise itself': Promise,
  Reflect,
  Set: Set.prototype,
  String: String.prototype,
  TypedArray: getPrototypeOf(Uint8Array.prototype),
  WeakMap: WeakMap.prototype,
};

/** Runs `action` with `around(original, receiver, args)` in place of each method and getter. */
function withPatches(holders, around, action) {
  const patches = [];
  for (const holder of holders) {
    for (const key of ownKeys(holder)) {
      const before = getOwnPropertyDescriptor(holder, key);
      const part = before.get ? 'get' : 'value';
      const original = before[part];
      if (typeof original !== 'function' || !before.configurable || key === 'constructor') continue;
      const patched = function (...args) {
        noteCall(this, args);
        return around(original, this, args);
      };
      patches.push({ holder, key, before, after: { ...before, [part]: patched } });
    }
  }
  const install = (which) => {
    for (let i = 0; i < patches.length; i++) {
      defineProperty(patches[i].holder, patches[i].key, patches[i][which]);
    }
  };
  install('after');
  try {
    return action();
  } finally {
    install('before');
  }
}

/** The methods of one built-in spring the trap. If they may lie, some return a bad value. */
function withChangedPrototype(name, trap, mayLie, action) {
  const { random } = trap;
  let countdown = random.below(random.pick([2, 6, 20]));
  const around = (original, receiver, args) => {
    if (countdown-- !== 0) return apply(original, receiver, args);
    if (mayLie && random.oneIn(2)) return trap.badValue();
    trap.spring();
    return apply(original, receiver, args);
  };
  return withPatches([HOLDERS[name]], around, action);
}

/** Only looks on, for natives. */
const withSpies = (action) => withPatches(Object.values(HOLDERS), apply, action);

/** Every object inherits accessors for some indices, and for options that calls have asked for. */
function withPollution(trap, mayLie, action) {
  const { random } = trap;
  const asked = [...Trap.askedOptions, 'then'];
  const keys = [0, 1, random.pick(asked), random.pick(asked)].filter((key) => !(key in {}));
  let lies = mayLie ? 2 : 0;
  const accessor = (key) => ({
    __proto__: null,
    configurable: true,
    get: () => (lies-- > 0 ? trap.badValue() : trap.spring()),
    set(value) {
      const plain = {
        __proto__: null,
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      };
      defineProperty(this, key, plain);
      trap.spring();
    },
  });
  for (const key of keys) defineProperty(Object.prototype, key, accessor(key));
  try {
    return action();
  } finally {
    for (let i = 0; i < keys.length; i++) delete Object.prototype[keys[i]];
  }
}

/** Tries `action` with more and more room on the stack, from none, until it has enough. */
function withFullStack(random, action) {
  const stride = 1 + random.below(12);
  let tries = 30;
  let height = 0;
  const descend = () => {
    try {
      descend();
    } catch {}
    if (tries <= 0 || height++ % stride !== 0) return;
    tries--;
    try {
      action();
      tries = 0;
    } catch (error) {
      if (!(error instanceof RangeError)) tries = 0;
    }
  };
  descend();
}

/** Returns what it chose, and a function that runs an action so. */
function pickSetting(trap, mayLie) {
  const { random } = trap;
  const holder = random.pick(Object.keys(HOLDERS));
  const choice = random.below(16);
  if (choice < 2) return ['with a full stack', (action) => withFullStack(random, action)];
  if (choice < 3) return ['with pollution', (action) => withPollution(trap, mayLie, action)];
  if (choice > 5) return [];
  return [`with ${holder} changed`, (action) => withChangedPrototype(holder, trap, mayLie, action)];
}

module.exports = { pickSetting, withSpies };

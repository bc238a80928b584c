// Finds the native functions that lib/ hands to a built-in, where a script could pick them up.

const { HOLDERS, withPatches } = require('./settings.cjs');
const { isLanguage } = require('./surface.cjs');

const { apply } = Reflect;
const sourceOf = Function.prototype.toString;

/** Returns those that pass through a patched built-in while `action` runs. */
function spyOnNatives(action) {
  const seen = new Set();
  const { add } = Set.prototype;
  const note = (value) => typeof value === 'function' && apply(add, seen, [value]);
  const around = (original, receiver, args) => {
    note(receiver);
    for (let i = 0; i < args.length; i++) note(args[i]);
    return apply(original, receiver, args);
  };
  const Registry = FinalizationRegistry;
  globalThis.FinalizationRegistry = class extends Registry {
    constructor(cleanUp) {
      super(cleanUp);
      note(cleanUp);
    }
  };
  try {
    withPatches(Object.values(HOLDERS), around, action);
  } finally {
    globalThis.FinalizationRegistry = Registry;
  }
  return [...seen].filter(
    (each) => /^function \w+\(\) { \[native code/.test(sourceOf.call(each)) && !isLanguage(each),
  );
}

module.exports = { spyOnNatives };

// Finds the native functions that lib/ hands to a built-in, where a script could pick them up.

const { isLanguage } = require('./surface.cjs');

const { apply } = Reflect;
const { add } = Set.prototype;
const seen = new Set();

function note(value) {
  if (typeof value === 'function') apply(add, seen, [value]);
}

/** Is told of each call to a patched built-in. */
function noteCall(receiver, args) {
  note(receiver);
  for (let i = 0; i < args.length; i++) note(args[i]);
}

globalThis.FinalizationRegistry = new Proxy(FinalizationRegistry, {
  construct(Registry, args, target) {
    noteCall(undefined, args);
    return Reflect.construct(Registry, args, target);
  },
});

/** By name. */
function listNatives() {
  const isNative = (each) =>
    /^function \w+\(\) { \[native code/.test(Function.prototype.toString.call(each));
  const natives = [...seen].filter((each) => isNative(each) && !isLanguage(each));
  return Object.fromEntries(natives.map((native) => [native.name, native]));
}

module.exports = { listNatives, noteCall };

const util = require('node:util');
const attempt = require('./attempt.cjs');

process.removeAllListeners('warning');
process.on('warning', ({ name, code, message }) => console.log(name, code, message));

function Base() {}
function Derived() {}
util.inherits(Derived, Base);
console.log(new Derived() instanceof Base, Derived.super_ === Base, Object.keys(Derived));
attempt(() => util.inherits(Derived, {}));

const Old = util.deprecate(
  class Old {
    a = 1;
  },
  'Old is old',
  'DEP_OLD',
);
console.log(new Old(), new Old() instanceof Old, util.deprecate(() => 2, 'same code', 'DEP_OLD')());
console.log(util._extend({ a: 1 }, { b: 2 }), util.debuglog('unset').enabled);
attempt(() => util.promisify(1));
attempt(() => util.callbackify(async () => {})());

(async () => {
  const object = {
    base: 1,
    add: util.promisify(function add(n, done) {
      done(n < 0 ? 'negative' : null, this.base + n, 'dropped');
    }),
  };
  console.log(await object.add(2), await object.add(-1).catch((error) => error), object.add.name);
  console.log(
    util.promisify(object.add) === object.add,
    await util.promisify(setTimeout)(1, 'slept'),
  );

  const settle = util.callbackify(async function settle(ok) {
    return ok || Promise.reject(ok);
  });
  console.log(settle.name, settle.length, await util.promisify(settle)('fine'));
  const error = await util
    .promisify(settle)(0)
    .catch((reason) => reason);
  console.log(error.message, { ...error });

  const controller = new AbortController();
  const aborted = util.aborted(controller.signal, object);
  controller.abort();
  console.log((await aborted).type);
  util.markPromiseAsHandled(Promise.reject(new Error('not reported')));
})();

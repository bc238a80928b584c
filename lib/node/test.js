import { loadBuiltin } from 'gyre:boot/loader';
import { notImplemented } from 'gyre:internal/errors';
import { defineLazy } from 'gyre:internal/properties';
import { addHook, currentTest, declare } from 'gyre:test_runner/context';

/** @param {'test' | 'suite'} type @returns {any} */
function declarer(type) {
  const variant =
    (/** @type {object} */ overrides) =>
    (/** @type {any[]} */ ...args) =>
      declare(currentTest(), type, args, overrides);
  const marks = ['expectFailure', 'skip', 'todo', 'only'];
  return Object.assign(
    variant({}),
    ...marks.map((mark) => ({ [mark]: variant({ [mark]: true }) })),
  );
}

/** @param {string} name */
const missing = (name) => () => {
  throw notImplemented(`test.${name}`);
};

/** @param {object} [options] */
const run = (options) => loadBuiltin('gyre:test_runner/files').run(options);

const test = declarer('test');
const suite = declarer('suite');
for (const kind of /** @type {const} */ (['after', 'afterEach', 'before', 'beforeEach'])) {
  test[kind] = (/** @type {any[]} */ ...args) => addHook(currentTest(), kind, args);
}
Object.assign(test, { describe: suite, it: test, run, suite, test });
defineLazy(test, 'mock', () => new (loadBuiltin('gyre:test_runner/mock').MockTracker)());
test.getTestContext = missing('getTestContext');
test.assert = { register: missing('assert.register') };
test.snapshot = {
  setDefaultSnapshotSerializers: missing('snapshot.setDefaultSnapshotSerializers'),
  setResolveSnapshotPath: missing('snapshot.setResolveSnapshotPath'),
};

export default test;

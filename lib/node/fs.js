import { loadBuiltin } from 'gyre:boot/loader';
import { exists, toSeconds } from 'gyre:fs/metadata';
import { mkdtempWithRemoval, realpathNative } from 'gyre:fs/names';
import { constants, DESCRIPTOR_OPERATIONS, PATH_OPERATIONS } from 'gyre:fs/operations';
import { blockingForm, callbackForm, runNow } from 'gyre:fs/plan';
import { Dirent, Stats } from 'gyre:fs/stats';
import { readToBuffer } from 'gyre:fs/transfers';
import { notImplemented } from 'gyre:internal/errors';
import { customPromisify, promisifiedNames } from 'gyre:internal/promisify';
import { defineLazy, defineValues } from 'gyre:internal/properties';
import { requireFunction } from 'gyre:internal/validate';
import { emitWarning } from 'gyre:process/warnings';

/** @type {Record<string, any>} */
const fs = {};

for (const [name, operation] of Object.entries({ ...PATH_OPERATIONS, ...DESCRIPTOR_OPERATIONS })) {
  fs[name] = callbackForm(name, operation, name === 'opendir' ? 'callback' : 'cb');
  fs[`${name}Sync`] = blockingForm(`${name}Sync`, operation);
}
fs.readSync = blockingForm('readSync', readToBuffer);
fs.realpath.native = callbackForm('native', realpathNative);
fs.realpathSync.native = blockingForm('native', realpathNative);

const closeThen = fs.close;
const existsThen = callbackForm('exists', exists);

/** @type {Set<string>} */
const warned = new Set();

/**
 * @param {string} code
 * @param {string} message
 */
function warnOnce(code, message) {
  if (!warned.has(code)) emitWarning(message, 'DeprecationWarning', code);
  warned.add(code);
}

/** @param {any} error */
function warnOfBadPath(error) {
  if (error.code !== 'ERR_INVALID_ARG_TYPE') return;
  warnOnce('DEP0187', 'Passing invalid argument types to fs.existsSync is deprecated');
}

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}

const streams = () => loadBuiltin('gyre:fs/streams');

/** @type {Record<string, (...args: any[]) => unknown>} */
const functions = {
  close: (fd, callback = throwIfFailed) => closeThen(fd, callback),
  exists(path, callback) {
    requireFunction(callback, 'cb');
    existsThen(path, (/** @type {null} */ _error, /** @type {boolean} */ isThere) =>
      callback(isThere),
    );
  },
  existsSync: (path) => runNow(exists(path, warnOfBadPath)),
  mkdtempDisposableSync(prefix, options) {
    const { path, removal } = runNow(mkdtempWithRemoval(prefix, options));
    const remove = () => runNow(removal());
    return { path, remove, [Symbol.dispose]: remove };
  },
  createReadStream: (path, options) => streams().ReadStream(path, options),
  createWriteStream: (path, options) => streams().WriteStream(path, options),
  watch: (path, options, listener) => loadBuiltin('gyre:fs/watch').watch(path, options, listener),
  watchFile: (path, options, listener) =>
    loadBuiltin('gyre:fs/watch_file').watchFile(path, options, listener),
  unwatchFile: (path, listener) => loadBuiltin('gyre:fs/watch_file').unwatchFile(path, listener),
  openAsBlob() {
    throw notImplemented('fs.openAsBlob');
  },
  openAsBlobSync() {
    throw notImplemented('fs.openAsBlobSync');
  },
  Utf8Stream: function Utf8Stream() {
    throw notImplemented('fs.Utf8Stream');
  },
  Stats: function Stats(...args) {
    warnOnce('DEP0180', 'fs.Stats constructor is deprecated.');
    return statsFrom(args);
  },
};
functions.Stats.prototype = Stats.prototype;

/** @param {unknown[]} values The ten numbers of a status, and then its four times. */
const statsFrom = (values) =>
  new Stats(
    (index) => values[index],
    (index) => values[5 + index / 2],
  );

// Linux gives a link no mode of its own.
Object.assign(fs, functions, { lchmod: undefined, lchmodSync: undefined });
Object.assign(fs, { Dirent, _toUnixTimestamp: toSeconds, constants });

defineLazy(fs, 'Dir', () => loadBuiltin('gyre:fs/dir').Dir);
defineLazy(fs, 'promises', () => loadBuiltin('gyre:node/fs/promises').default);
for (const name of /** @type {const} */ (['ReadStream', 'WriteStream'])) {
  defineLazy(fs, name, () => streams()[name]);
  defineLazy(fs, `File${name}`, () => streams()[name]);
}

defineValues(fs.read, { [promisifiedNames]: ['bytesRead', 'buffer'] });
defineValues(fs.readv, { [promisifiedNames]: ['bytesRead', 'buffers'] });
defineValues(fs.write, { [promisifiedNames]: ['bytesWritten', 'buffer'] });
defineValues(fs.writev, { [promisifiedNames]: ['bytesWritten', 'buffer'] });
defineValues(fs.exists, {
  [customPromisify]: function exists(/** @type {unknown} */ path) {
    return new Promise((resolve) => fs.exists(path, resolve));
  },
});

export default fs;

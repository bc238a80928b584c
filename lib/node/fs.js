import { loadBuiltin } from 'gyre:boot/loader';
import { DESCRIPTOR_OPERATIONS, loaderOf, PATH_OPERATIONS } from 'gyre:fs/operations';
import { blockingForm, callbackForm, runNow } from 'gyre:fs/plan';
import { customPromisify, promisifiedNames } from 'gyre:internal/promisify';
import { defineLazy, defineValues } from 'gyre:internal/properties';
import { requireFunction } from 'gyre:internal/validate';

/** @type {Record<string, any>} */
const fs = {};

for (const [name, load] of [...PATH_OPERATIONS, ...DESCRIPTOR_OPERATIONS]) {
  fs[name] = callbackForm(name, load, name === 'opendir' ? 'callback' : 'cb');
  fs[`${name}Sync`] = blockingForm(`${name}Sync`, load);
}
fs.readSync = blockingForm('readSync', loaderOf('transfers', 'readToBuffer'));
fs.existsSync = blockingForm('existsSync', loaderOf('metadata', 'existsOrWarn'));
fs.realpath.native = callbackForm('native', loaderOf('names', 'realpathNative'));
fs.realpathSync.native = blockingForm('native', loaderOf('names', 'realpathNative'));

const closeThen = fs.close;
const existsThen = callbackForm('exists', loaderOf('metadata', 'exists'));

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}

const streams = () => loadBuiltin('gyre:fs/streams');

// Plain functions, since scripts also call these two with `new`.
/** @param {[unknown, unknown]} args */
function createReadStream(...args) {
  return streams().ReadStream(...args);
}

/** @param {[unknown, unknown]} args */
function createWriteStream(...args) {
  return streams().WriteStream(...args);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const functions = {
  close: (fd, callback = throwIfFailed) => closeThen(fd, callback),
  exists(path, callback) {
    requireFunction(callback, 'cb');
    // A path that cannot name a file is answered at once.
    if (!loadBuiltin('gyre:fs/metadata').isPath(path)) return callback(false);
    existsThen(path, (/** @type {null} */ _error, /** @type {boolean} */ isThere) =>
      callback(isThere),
    );
  },
  mkdtempDisposableSync(prefix, options) {
    const { mkdtempWithRemoval } = loadBuiltin('gyre:fs/temporary');
    const { path, removal } = runNow(mkdtempWithRemoval(prefix, options));
    const remove = () => runNow(removal());
    return { path, remove, [Symbol.dispose]: remove };
  },
  createReadStream,
  createWriteStream,
  watch: (path, options, listener) => loadBuiltin('gyre:fs/watch').watch(path, options, listener),
  watchFile: (path, options, listener) =>
    loadBuiltin('gyre:fs/watch_file').watchFile(path, options, listener),
  unwatchFile: (path, listener) => loadBuiltin('gyre:fs/watch_file').unwatchFile(path, listener),
  openAsBlob: (path, options) => Promise.resolve(functions.openAsBlobSync(path, options)),
  openAsBlobSync: (path, options) => loadBuiltin('gyre:fs/blob').openAsBlob(path, options),
  _toUnixTimestamp: (time, name) => loadBuiltin('gyre:fs/metadata').toSeconds(time, name),
};

// Linux gives a link no mode of its own.
Object.assign(fs, functions, { lchmod: undefined, lchmodSync: undefined });

defineLazy(fs, 'constants', () => loadBuiltin('gyre:fs/constants').constants);
defineLazy(fs, 'Dirent', () => loadBuiltin('gyre:fs/dirent').Dirent);
defineLazy(fs, 'Stats', () => loadBuiltin('gyre:fs/stats').deprecatedStats());
defineLazy(fs, 'Dir', () => loadBuiltin('gyre:fs/dir').Dir);
defineLazy(fs, 'Utf8Stream', () => loadBuiltin('gyre:fs/utf8_stream').Utf8Stream);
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

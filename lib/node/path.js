import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazy } from 'gyre:internal/properties';
import * as posix from 'gyre:path/posix';

const path = {
  resolve: posix.resolve,
  normalize: posix.normalize,
  isAbsolute: posix.isAbsolute,
  join: posix.join,
  relative: posix.relative,
  toNamespacedPath: posix.toNamespacedPath,
  dirname: posix.dirname,
  basename: posix.basename,
  extname: posix.extname,
  format: posix.format,
  parse: posix.parse,
  /**
   * @param {string} path
   * @param {string} pattern
   * @returns {boolean}
   */
  matchesGlob: (path, pattern) => loadBuiltin('gyre:path/glob').matchesGlob(path, pattern, false),
  sep: '/',
  delimiter: ':',
};

defineLazy(path, 'win32', () => loadBuiltin('gyre:node/path/win32').default);
Object.assign(path, { posix: path, _makeLong: posix.toNamespacedPath });

export default path;

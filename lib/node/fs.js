import { loadBuiltin } from 'gyre:boot/loader';
import { isUtf8, toFile, toFlags, toOptions } from 'gyre:fs/arguments';
import { AbortError } from 'gyre:internal/errors';
import { requireFunction } from 'gyre:internal/validate';
import { readFile as readWhole } from 'gyre:native/fs';

/**
 * @param {any} content
 * @param {BufferEncoding} [encoding]
 */
function decode(content, encoding) {
  if (typeof content === 'string') return content;
  const buffer = new (loadBuiltin('gyre:buffer/buffer').FastBuffer)(content);
  return encoding ? buffer.toString(encoding) : buffer;
}

/**
 * @param {unknown} path
 * @param {unknown} options
 * @param {unknown} callback
 */
function readFile(path, options, callback) {
  const done = callback || options;
  requireFunction(done, 'cb');
  const { encoding, flag, signal } = toOptions(options);
  readWhole(toFile(path), toFlags(flag), isUtf8(encoding), (error, content) => {
    if (signal?.aborted) done(new AbortError(undefined, { cause: signal.reason }));
    else if (error) done(error);
    else done(null, decode(content, encoding));
  });
}

/**
 * @param {unknown} path
 * @param {unknown} options
 */
function readFileSync(path, options) {
  const { encoding, flag } = toOptions(options);
  return decode(readWhole(toFile(path), toFlags(flag), isUtf8(encoding), undefined), encoding);
}

export default { readFile, readFileSync };

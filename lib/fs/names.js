// Operations on folders, links and the names of files.

import { loadBuiltin } from 'gyre:boot/loader';
import {
  encodeName,
  fromRaw,
  fromUrl,
  needsRaw,
  toMode,
  toOptions,
  toPath,
  toRaw,
} from 'gyre:fs/arguments';
import { call } from 'gyre:fs/plan';
import { Dirent } from 'gyre:fs/stats';
import { invalidArgValue } from 'gyre:internal/errors';
import {
  requireBoolean,
  requireInt32,
  requireObject,
  requireOneOf,
  requireUint32,
} from 'gyre:internal/validate';
import * as native from 'gyre:native/fs';

/** @typedef {import('gyre:fs/plan').Operation} Operation */
/** @typedef {import('gyre:fs/arguments').Path} Path */

const paths = () => loadBuiltin('gyre:path/posix');

/** @type {Operation} */
export const rename = (from, to) =>
  call(native.rename, [toPath(from, 'oldPath'), toPath(to, 'newPath')]);

/** @type {Operation} */
export const link = (from, to) =>
  call(native.link, [toPath(from, 'existingPath'), toPath(to, 'newPath')]);

/** @type {Operation} */
export function symlink(target, path, type = undefined) {
  // The type matters only on Windows.
  requireOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return call(native.symlink, [toPath(target, 'target'), toPath(path)]);
}

/** @type {Operation} */
export const unlink = (path) => call(native.unlink, [toPath(path)]);

/**
 * An operation that takes a path and gives another, in the encoding of its options.
 * @param {typeof native.readlink} run
 * @param {(path: unknown) => Path} check
 * @returns {Operation}
 */
const namer =
  (run, check) =>
  (path, options = undefined) => {
    const { encoding } = toOptions(options);
    return call(run, [check(path), needsRaw(encoding)], (name) => encodeName(name, encoding));
  };

/** @param {unknown} value `..` is resolved as text first, and anything is taken as a string. */
function toAbsolute(value) {
  const path = fromUrl(value);
  if (!(path instanceof Uint8Array))
    return paths().resolve(/** @type {string} */ (toPath(`${path}`)));
  const raw = toRaw(toPath(path));
  return fromRaw(paths().resolve(raw.startsWith('/') ? '/' : toRaw(paths().resolve()), raw));
}

export const readlink = namer(native.readlink, toPath);
export const realpath = namer(native.realpath, toAbsolute);
export const realpathNative = namer(native.realpathNative, toPath);
export const mkdtemp = namer(native.mkdtemp, (prefix) => toPath(prefix, 'prefix'));

/** @type {Operation} */
export function mkstemp(prefix, options = undefined) {
  const { encoding } = toOptions(options);
  return call(native.mkstemp, [toPath(prefix, 'prefix'), needsRaw(encoding)], ({ path, fd }) => ({
    path: encodeName(path, encoding),
    fd,
  }));
}

/**
 * Makes a temporary folder, with the plan that removes it wherever the process has moved to since.
 * @type {Operation}
 */
export function mkdtempWithRemoval(prefix, options = undefined) {
  const { encoding } = toOptions(options);
  const base = toRaw(paths().resolve());
  return call(native.mkdtemp, [toPath(prefix, 'prefix'), true], (raw) => ({
    path: needsRaw(encoding) ? encodeName(raw, encoding) : String(fromRaw(raw)),
    removal: () => rm(fromRaw(paths().resolve(base, raw)), { recursive: true, force: true }),
  }));
}

/** @type {Operation} */
export function mkdir(path, options = undefined) {
  const folder = toPath(path);
  if (typeof options === 'number' || typeof options === 'string') {
    return call(native.mkdir, [folder, toMode(options)]);
  }
  const { mode, recursive = false } = options ?? {};
  requireBoolean(recursive, 'options.recursive');
  const bits = toMode(mode ?? 0o777, 'options.mode');
  return call(recursive ? native.mkdirRecursive : native.mkdir, [folder, bits]);
}

/** @type {Operation} */
export function rmdir(path, options = {}) {
  const folder = toPath(path);
  requireObject(options, 'options');
  if (options.recursive !== undefined) {
    throw invalidArgValue('options.recursive', options.recursive, 'is no longer supported');
  }
  return call(native.rmdir, [folder]);
}

/** @type {Operation} */
export function rm(path, options = {}) {
  const target = toPath(path);
  requireObject(options, 'options');
  const { force, maxRetries, recursive, retryDelay } = {
    force: false,
    maxRetries: 0,
    recursive: false,
    retryDelay: 100,
    ...options,
  };
  requireBoolean(recursive, 'options.recursive');
  requireInt32(retryDelay, 'options.retryDelay', 0);
  requireUint32(maxRetries, 'options.maxRetries');
  requireBoolean(force, 'options.force');
  return call(native.rm, [target, recursive, force, maxRetries, retryDelay], (isGone) => {
    if (isGone) return;
    throw loadBuiltin('gyre:fs/refusals').refusal(
      'ERR_FS_EISDIR',
      'rm',
      'is a directory',
      String(target),
    );
  });
}

/**
 * @param {Path} root
 * @param {string} folder From the root, and raw if the encoding needs that.
 * @param {unknown} encoding
 * @returns {Path}
 */
export function pathUnder(root, folder, encoding) {
  const raw = paths().join(toRaw(root), needsRaw(encoding) ? folder : toRaw(folder));
  return typeof root === 'string' ? String(fromRaw(raw)) : encodeName(raw, 'buffer');
}

/**
 * @param {{ names: string[], types: string }} listing
 * @param {Path} root
 * @param {unknown} encoding
 */
export function toDirents({ names, types }, root, encoding) {
  let folder = '';
  let parentPath = root;
  return names.map((name, index) => {
    const start = name.lastIndexOf('/') + 1;
    if (start !== folder.length || !name.startsWith(folder)) {
      folder = name.slice(0, start);
      parentPath = pathUnder(root, folder.slice(0, -1), encoding);
    }
    return new Dirent(encodeName(name.slice(start), encoding), types.charCodeAt(index), parentPath);
  });
}

/** @type {Operation} */
export function readdir(path, options = undefined) {
  const { encoding, recursive, signal, withFileTypes } = toOptions(options);
  const root = toPath(path);
  const isRecursive = recursive ?? false;
  requireBoolean(isRecursive, 'options.recursive');
  const isRaw = needsRaw(encoding);
  return call(native.readdir, [root, isRecursive, isRaw], (listing) => {
    if (withFileTypes) return toDirents(listing, root, encoding);
    const { names } = listing;
    return isRaw ? names.map((/** @type {string} */ name) => encodeName(name, encoding)) : names;
  }).until(signal);
}

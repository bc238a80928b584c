// The operations, by their public names.

import { loadBuiltin } from 'gyre:boot/loader';
import * as files from 'gyre:fs/files';
import * as metadata from 'gyre:fs/metadata';
import * as names from 'gyre:fs/names';
import * as transfers from 'gyre:fs/transfers';
import * as nativeConstants from 'gyre:native/fs_constants';

/** @typedef {Record<string, import('gyre:fs/plan').Operation>} Operations */

/** @type {Operations} */
export const PATH_OPERATIONS = {
  access: metadata.access,
  appendFile: files.appendFile,
  chmod: metadata.chmod,
  chown: metadata.chown,
  copyFile: files.copyFile,
  cp: (from, to, options = undefined) => loadBuiltin('gyre:fs/copy').cp(from, to, options),
  glob: (pattern, options = undefined) => loadBuiltin('gyre:fs/glob').glob(pattern, options),
  lchown: metadata.lchown,
  link: names.link,
  lstat: metadata.lstat,
  lutimes: metadata.lutimes,
  mkdir: names.mkdir,
  mkdtemp: names.mkdtemp,
  mkstemp: names.mkstemp,
  open: files.open,
  opendir: (path, options = undefined) => loadBuiltin('gyre:fs/dir').opendir(path, options),
  readdir: names.readdir,
  readFile: files.readFile,
  readlink: names.readlink,
  realpath: names.realpath,
  rename: names.rename,
  rm: names.rm,
  rmdir: names.rmdir,
  stat: metadata.stat,
  statfs: metadata.statfs,
  symlink: names.symlink,
  truncate: files.truncate,
  unlink: names.unlink,
  utimes: metadata.utimes,
  writeFile: files.writeFile,
};

/** @type {Operations} Their promise forms are the methods of a FileHandle. */
export const DESCRIPTOR_OPERATIONS = {
  close: files.close,
  fchmod: metadata.fchmod,
  fchown: metadata.fchown,
  fdatasync: files.fdatasync,
  fstat: metadata.fstat,
  fsync: files.fsync,
  ftruncate: files.ftruncate,
  futimes: metadata.futimes,
  read: transfers.read,
  readv: transfers.readv,
  write: transfers.write,
  writev: transfers.writev,
};

/** Read-only, and a copy, since scripts do add to it. */
export const constants = Object.create(null);
for (const [name, value] of Object.entries(nativeConstants)) {
  Object.defineProperty(constants, name, { value, enumerable: true });
}

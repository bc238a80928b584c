// Where a server listens: each function gives a bound handle, or the error to emit.

import { INVALID } from 'gyre:native/net';
import { descriptorType } from 'gyre:native/stdio';
import { listenError } from 'gyre:net/errors';
import { TcpHandle, UnixHandle } from 'gyre:net/socket_handles';

const DEFAULT_BACKLOG = 511;

/**
 * @template {TcpHandle | UnixHandle} T
 * @param {T} handle
 * @param {number} bindStatus
 * @param {number} backlog
 * @param {string | null} [address]
 * @param {number} [port]
 */
export function startListening(handle, bindStatus, backlog, address, port) {
  const status = bindStatus < 0 ? bindStatus : handle.listen(backlog | 0 || DEFAULT_BACKLOG);
  if (status === 0) return handle;
  handle.close();
  return listenError(status, address, port);
}

/**
 * @param {string | undefined} address Without one, every address of both families.
 * @param {number} port
 * @param {number} backlog
 * @param {object} options
 * @returns {TcpHandle | Error}
 */
export function listenOnPort(address, port, backlog, options) {
  const handle = TcpHandle.open(true);
  const ip = address ?? '::';
  const result = startListening(handle, handle.bind(ip, port, options), backlog, ip, port);
  const mayLackIpv6 =
    address === undefined && result instanceof Error && result.code !== 'EADDRINUSE';
  return mayLackIpv6 ? listenOnPort('0.0.0.0', port, backlog, options) : result;
}

/**
 * @param {string} path
 * @param {number} backlog
 * @param {{ readableAll?: unknown, writableAll?: unknown }} options
 */
export function listenOnPath(path, backlog, { readableAll, writableAll }) {
  const handle = UnixHandle.open(true);
  let status = handle.bind(path);
  if (status === 0 && (readableAll === true || writableAll === true)) {
    status = handle.openToAll(readableAll === true, writableAll === true);
  }
  return startListening(handle, status, backlog, path, -1);
}

/**
 * @param {number} fd
 * @param {number} backlog
 */
export function listenOnDescriptor(fd, backlog) {
  const type = fd === (fd | 0) ? descriptorType(fd) : undefined;
  if (type !== 'tcp' && type !== 'pipe') return listenError(INVALID, null);
  const handle = (type === 'tcp' ? TcpHandle : UnixHandle).open(true);
  return startListening(handle, handle.adopt(fd), backlog, null);
}

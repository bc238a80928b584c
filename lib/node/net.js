import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazy, defineLazyExports } from 'gyre:internal/properties';
import {
  defaults,
  normalizeArguments,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
} from 'gyre:net/arguments';
import { isIP, isIPv4, isIPv6 } from 'gyre:net/ip';

// Many packages want only `isIP`, and should not pay for streams.
const sockets = () => loadBuiltin('gyre:net/socket');
const servers = () => loadBuiltin('gyre:net/server');

/** @param {...any} args */
const connect = (...args) => sockets().connect(...args);

/** @type {Record<string, any>} */
const net = {
  _normalizeArgs: normalizeArguments,
  connect,
  createConnection: connect,
  /**
   * @param {unknown} [options]
   * @param {unknown} [onConnection]
   */
  createServer: (options, onConnection) => new (servers().Server)(options, onConnection),
  isIP,
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily: () => defaults.autoSelectFamily,
  setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => defaults.attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout,
};
defineLazy(net, 'Server', () => servers().PublicServer);
defineLazy(net, 'Socket', () => sockets().PublicSocket);
defineLazy(net, 'Stream', () => sockets().PublicSocket);
defineLazyExports(net, {
  'gyre:net/block_list': ['BlockList'],
  'gyre:net/bound_socket': ['BoundSocket'],
  'gyre:net/socket_address': ['SocketAddress'],
});

export default net;

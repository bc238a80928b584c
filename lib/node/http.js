// A server does not load the client, nor a client the server.

import { loadBuiltin } from 'gyre:boot/loader';
import {
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
} from 'gyre:http/fields';
import { STATUS_CODES } from 'gyre:http/status_codes';
import { notImplemented } from 'gyre:internal/errors';
import { defineLazy, defineLazyExports } from 'gyre:internal/properties';
import { requireInteger } from 'gyre:internal/validate';
import { methods } from 'gyre:native/http';

/** @param {unknown[]} args */
const request = (...args) => new (loadBuiltin('gyre:http/request').ClientRequest)(...args);

const http = {
  METHODS: methods(),
  STATUS_CODES,
  /** @param {unknown[]} args */
  createServer: (...args) => new (loadBuiltin('gyre:http/plain_server').Server)(...args),
  request,
  /** @param {unknown[]} args */
  get: (...args) => request(...args).end(),
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
  /** @param {unknown} max No idle parser is ever kept, which is within any limit. */
  setMaxIdleHTTPParsers: (max) => requireInteger(max, 'max', 1),
  setGlobalProxyFromEnv() {
    throw notImplemented('http.setGlobalProxyFromEnv');
  },
  get globalAgent() {
    return loadBuiltin('gyre:http/agent').defaults.agent;
  },
  set globalAgent(agent) {
    loadBuiltin('gyre:http/agent').defaults.agent = agent;
  },
};
defineLazyExports(http, {
  'gyre:http/agent': ['Agent'],
  'gyre:http/incoming': ['IncomingMessage'],
  'gyre:http/outgoing': ['OutgoingMessage'],
  'gyre:http/plain_server': ['Server'],
  'gyre:http/request': ['ClientRequest'],
  'gyre:http/response': ['ServerResponse'],
  'gyre:http/websocket_mask': ['websocketMask', 'websocketUnmask'],
});
defineLazy(http, '_connectionListener', () => loadBuiltin('gyre:http/server').serveConnection);
defineLazy(http, 'maxHeaderSize', () => loadBuiltin('gyre:http/parser').MAX_HEADER_SIZE);
for (const name of ['WebSocket', 'CloseEvent', 'MessageEvent']) {
  defineLazy(http, name, () => Reflect.get(globalThis, name));
}

export default http;

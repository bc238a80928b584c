// The pool of connections that fetch, WebSocket and EventSource share. It is kept under a global
// symbol, so a script's own copy of undici can replace it.

import { loadPart } from 'gyre:fetch/parts';
import { process } from 'gyre:process/object';

const isChosen = Symbol.for('undici.globalDispatcher.2') in globalThis;
const { setGlobalDispatcher } = loadPart('global');

if (!isChosen && process.env.NODE_USE_ENV_PROXY === '1') {
  loadPart('dispatcher/dispatcher').prototype.connect = loadPart('api/api-connect');
  setGlobalDispatcher(new (loadPart('dispatcher/env-http-proxy-agent'))());
}

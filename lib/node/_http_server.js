import { Server } from 'gyre:http/plain_server';
import { ServerResponse } from 'gyre:http/response';
import { kConnectionsCheckingInterval, serveConnection } from 'gyre:http/server';
import { STATUS_CODES } from 'gyre:http/status_codes';

export default {
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener: serveConnection,
  kConnectionsCheckingInterval,
};

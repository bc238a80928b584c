import { convertALPNProtocols } from 'gyre:tls/alpn';
import { connect } from 'gyre:tls/connect';
import { createSecureContext, getCiphers, PublicSecureContext } from 'gyre:tls/context';
import { defaults } from 'gyre:tls/defaults';
import { checkServerIdentity } from 'gyre:tls/identity';
import { PublicServer, Server } from 'gyre:tls/server';
import { PublicTLSSocket } from 'gyre:tls/socket';
import { getCACertificates, setDefaultCACertificates } from 'gyre:tls/trust';

/**
 * @param {unknown} [options]
 * @param {unknown} [onSecureConnection]
 */
function createServer(options, onSecureConnection) {
  return new Server(options, onSecureConnection);
}

const tls = Object.assign(defaults, {
  getCiphers,
  /** Certificates are never compressed. */
  getCertificateCompressionAlgorithms: () => [],
  getCACertificates,
  setDefaultCACertificates,
  convertALPNProtocols,
  checkServerIdentity,
  createSecureContext,
  SecureContext: PublicSecureContext,
  TLSSocket: PublicTLSSocket,
  Server: PublicServer,
  createServer,
  connect,
});

Object.defineProperty(tls, 'rootCertificates', {
  get: () => getCACertificates('bundled'),
  enumerable: true,
});

export default tls;

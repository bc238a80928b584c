import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazyExports } from 'gyre:internal/properties';

/** @type {Record<string, any>} */
const https = {
  /** @param {unknown[]} args */
  createServer: (...args) => new (loadBuiltin('gyre:http/secure_server').Server)(...args),
  /** @param {[unknown, unknown?, unknown?]} args */
  request(...args) {
    const [options, onResponse] = loadBuiltin('gyre:http/request_options').requestArguments(
      ...args,
    );
    options._defaultAgent = https.globalAgent;
    return new (loadBuiltin('gyre:http/request').ClientRequest)(options, onResponse);
  },
  /** @param {unknown[]} args */
  get: (...args) => request(...args).end(),
};
const { request } = https;
defineLazyExports(https, {
  'gyre:http/secure_agent': ['Agent', 'globalAgent'],
  'gyre:http/secure_server': ['Server'],
});

export default https;

import { loadBuiltin } from 'gyre:boot/loader';
import { CODES } from 'gyre:dns/codes';
import {
  getDefaultResultOrder,
  lookup,
  lookupService,
  setDefaultResultOrder,
} from 'gyre:dns/lookup';
import { withCallbacks } from 'gyre:dns/resolver';
import { promisifiedNames } from 'gyre:internal/promisify';
import { defineLazy, defineValues } from 'gyre:internal/properties';
import { ADDRCONFIG, ALL, V4MAPPED } from 'gyre:native/lookup';

defineValues(lookup, { [promisifiedNames]: ['address', 'family'] });
defineValues(lookupService, { [promisifiedNames]: ['hostname', 'service'] });

const dns = {
  lookup,
  lookupService,
  getDefaultResultOrder,
  setDefaultResultOrder,
  ADDRCONFIG,
  ALL,
  V4MAPPED,
  ...CODES,
  ...withCallbacks(),
};
defineLazy(dns, 'promises', () => loadBuiltin('gyre:node/dns/promises').default);

export default dns;

// Sockets on descriptors that are already open. The rest of the module is its stand-in.

import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazy } from 'gyre:internal/properties';
import { requireBoolean, requireInt32 } from 'gyre:internal/validate';
import { standInFor } from 'gyre:modules/stand_ins/stand_ins';

const SHORTEST_ATTEMPT = 10;

const autoSelectFamily = { isOn: true, attemptTimeout: 500 };

const net = Object.assign(standInFor('net'), {
  getDefaultAutoSelectFamily: () => autoSelectFamily.isOn,
  getDefaultAutoSelectFamilyAttemptTimeout: () => autoSelectFamily.attemptTimeout,

  /** @param {unknown} value */
  setDefaultAutoSelectFamily(value) {
    requireBoolean(value, 'value');
    autoSelectFamily.isOn = value;
  },

  /** @param {unknown} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    requireInt32(value, 'value', 1);
    autoSelectFamily.attemptTimeout = Math.max(value, SHORTEST_ATTEMPT);
  },
});
for (const name of ['Socket', 'Stream']) {
  defineLazy(net, name, () => loadBuiltin('gyre:net/socket').PublicSocket);
}

export default net;

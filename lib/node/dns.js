import {
  getDefaultResultOrder,
  lookup,
  lookupService,
  setDefaultResultOrder,
} from 'gyre:dns/lookup';
import { standInFor } from 'gyre:modules/stand_ins/stand_ins';
import { ADDRCONFIG, ALL, V4MAPPED } from 'gyre:native/lookup';

export default Object.assign(standInFor('dns'), {
  lookup,
  lookupService,
  getDefaultResultOrder,
  setDefaultResultOrder,
  ADDRCONFIG,
  ALL,
  V4MAPPED,
});

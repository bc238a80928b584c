import { CODES } from 'gyre:dns/codes';
import {
  getDefaultResultOrder,
  lookupAsPromise,
  lookupServiceAsPromise,
  setDefaultResultOrder,
} from 'gyre:dns/lookup';
import { withPromises } from 'gyre:dns/resolver';

export default {
  lookup: lookupAsPromise,
  lookupService: lookupServiceAsPromise,
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...CODES,
  ...withPromises(),
};

// Loading this module turns domains on.

import { getActive, setActive, stack } from 'gyre:domain/active';
import { claimUncaught, Domain } from 'gyre:domain/domain';
import { bindEmittersToDomains } from 'gyre:domain/emitters';
import { defineProperty } from 'gyre:internal/properties';
import { process } from 'gyre:process/object';
import { uncaughtClaims } from 'gyre:process/uncaught';

const active = { get: getActive, set: setActive, enumerable: true, configurable: true };
const create = () => new Domain();

bindEmittersToDomains();
uncaughtClaims.add(claimUncaught);
defineProperty(process, 'domain', active);

export default defineProperty(
  { _stack: stack, Domain, createDomain: create, create },
  'active',
  active,
);

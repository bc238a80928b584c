import { loadBuiltin } from 'gyre:boot/loader';
import { membership } from 'gyre:cluster/membership';

/** @type {typeof import('node:cluster')} */
const cluster =
  membership.share === undefined
    ? loadBuiltin('gyre:cluster/primary').cluster
    : loadBuiltin('gyre:cluster/member').cluster;
export default cluster;

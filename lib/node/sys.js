import util from 'gyre:node/util';
import { process } from 'gyre:process/object';

process.emitWarning('sys is deprecated. Use `node:util` instead.', 'DeprecationWarning', 'DEP0025');

export default util;

import { inspect } from 'gyre:internal/inspect/inspect';
import { writeOutput } from 'gyre:process/output';

const line = (args) => `${args.map((arg) => inspect(arg)).join(' ')}\n`;
export default {
  log: (...args) => writeOutput(1, line(args)),
  error: (...args) => writeOutput(2, line(args)),
};

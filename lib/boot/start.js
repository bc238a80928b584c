import { getOption, launch } from 'gyre:boot/launch';
import { followBlockingWaits } from 'gyre:loop/blocking_waits';
import { mode } from 'gyre:loop/state';
import { runMain } from 'gyre:modules/main';
import { isObserved } from 'gyre:native/loop';
import { initializeProcess } from 'gyre:node/process';

/**
 * The first crossing: fills in what the snapshot could not know, and runs the script.
 * @param {typeof launch} description
 */
export function start(description) {
  Object.assign(launch, description);
  mode.drainsAfterEach = launch.ordering === 'node';
  mode.isObserved = isObserved();
  if (mode.isObserved || getOption('virtual-time')) followBlockingWaits();
  Error.stackTraceLimit = Number(getOption('stack-trace-limit') ?? Error.stackTraceLimit);
  initializeProcess();
  runMain();
}

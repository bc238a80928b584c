import { getOption, launch } from 'gyre:boot/launch';
import { nextTick } from 'gyre:loop/ticks';
import * as native from 'gyre:native/process';
import { exit, getExitCode, hasBegunExit, setExitCode } from 'gyre:process/exit';
import { process } from 'gyre:process/object';
import {
  hasUncaughtExceptionCaptureCallback,
  setUncaughtExceptionCaptureCallback,
} from 'gyre:process/uncaught';
import { emitWarning, printWarning } from 'gyre:process/warnings';

Object.assign(process, {
  platform: 'linux',
  arch: 'x64',
  nextTick,
  cwd: native.cwd,
  exit,
  reallyExit: (/** @type {any} */ code) => native.exit(code & 0xff),
  emitWarning,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
});
Object.defineProperties(process, {
  exitCode: { get: getExitCode, set: setExitCode, enumerable: true },
  _exiting: { get: hasBegunExit, set() {}, enumerable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'process', writable: true, configurable: true },
});
process.on('warning', printWarning);

/** Adds what differs from run to run. */
export function initializeProcess() {
  process.pid = native.pid();
  process.versions = native.versions();
  process.argv0 = launch.argv0;
  process.execArgv = launch.execArgv;
  process.argv = [launch.argv0, ...(launch.script ? [launch.script] : []), ...launch.args];
  if (getOption('no-deprecation')) process.noDeprecation = true;
  if (getOption('throw-deprecation')) process.throwDeprecation = true;
}

export default process;

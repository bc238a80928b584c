import { loadBuiltin } from 'gyre:boot/loader';
import { throughShell } from 'gyre:child_process/exec_arguments';
import { execFileSync, execSync, spawnSync } from 'gyre:child_process/sync';
import { customPromisify } from 'gyre:internal/promisify';
import { defineLazy, defineProperty } from 'gyre:internal/properties';

// The asynchronous forms need streams, which a script that uses only the others never loads.

/** @param {[unknown, unknown?, unknown?]} args */
const spawn = (...args) => loadBuiltin('gyre:child_process/child').spawn(...args);

/** @param {[unknown, unknown?, unknown?]} args */
const fork = (...args) => loadBuiltin('gyre:child_process/fork').fork(...args);

/** @param {[unknown, ...unknown[]]} args */
const execFile = (...args) => loadBuiltin('gyre:child_process/exec').execFile(...args);

/**
 * Through the module's `execFile`, so that replacing that catches both.
 * @param {unknown} command
 * @param {unknown} [options]
 * @param {unknown} [callback]
 */
const exec = (command, options, callback) =>
  childProcess.execFile(...throughShell(command, options, callback));

for (const run of /** @type {Function[]} */ ([exec, execFile])) {
  /** @param {unknown[]} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: Error | null, stdout: unknown, stderr: unknown) => void} */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: run(...args, settle) });
  };
  defineProperty(promised, 'name', { value: run.name });
  defineProperty(run, customPromisify, { value: promised });
}

const childProcess = { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
defineLazy(
  childProcess,
  'ChildProcess',
  () => loadBuiltin('gyre:child_process/child').ChildProcess,
);

export default childProcess;

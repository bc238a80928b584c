// `gyre --test` and `run()`: finds test files and gives each a process.

import { getOption, launch } from 'gyre:boot/launch';
import { loadBuiltin } from 'gyre:boot/loader';
import { invalidArgValue, notImplemented } from 'gyre:internal/errors';
import { requireArray, requireObject } from 'gyre:internal/validate';
import { now } from 'gyre:native/loop';
import childProcess from 'gyre:node/child_process';
import fs from 'gyre:node/fs';
import os from 'gyre:node/os';
import { basename, resolve } from 'gyre:path/posix';
import { process } from 'gyre:process/object';
import { writeOutput } from 'gyre:process/output';
import { Report } from 'gyre:test_runner/report';
import { importHere, openReporters } from 'gyre:test_runner/reporters';
import { failure, Test, toConcurrency } from 'gyre:test_runner/test';
import { decode, MARKER_VARIABLE } from 'gyre:test_runner/wire';

const DEFAULT_GLOBS = ['**/{test,test-*,*[._-]test}', '**/test/**/*'].map(
  (stem) => `${stem}.{js,cjs,mjs,ts,cts,mts}`,
);
const RUNNER_OPTION = /^--test-(reporter|reporter-destination|concurrency|shard|isolation)$/;
const marker = `\x1egyre-test-${process.pid}`;

/** @param {string[]} globs @param {string} cwd @param {{ index: number, total: number }} [shard] @returns {string[]} */
function findFiles(globs, cwd, shard) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  const { globSync, existsSync } = /** @type {any} */ (fs);
  const found = (globs.length > 0 ? globs : DEFAULT_GLOBS).flatMap((glob) =>
    existsSync(resolve(cwd, glob)) ? [glob] : globSync(glob, { cwd, exclude }),
  );
  return inShard([...new Set(found)].sort(), shard);
}

/** @param {string[]} files @param {{ index: number, total: number }} [shard] */
function inShard(files, shard) {
  if (!shard) return files;
  if (!(shard.index >= 1 && shard.index <= shard.total))
    throw invalidArgValue('shard', shard, 'must have an index from 1 to its total');
  return files.filter((_, i) => i % shard.total === shard.index - 1);
}

/** @param {string} file @param {any} options @returns {Promise<any>} */
function runFile(file, { cwd, execArgv, argv = [], env = process.env, signal }) {
  const start = now();
  const args = [`--ordering=${launch.ordering}`, ...execArgv, resolve(cwd, file), ...argv];
  const child = /** @type {any} */ (childProcess).spawn(process.execPath, args, {
    cwd,
    signal,
    env: { ...env, [MARKER_VARIABLE]: marker, NODE_TEST_CONTEXT: 'child-v8' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  /** @type {any} */
  const result = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
      result[name] += text;
    });
  }
  child.on('error', (/** @type {Error} */ error) => {
    result.error = error;
  });
  return new Promise((done) => {
    child.on('close', (/** @type {number} */ exitCode, /** @type {string} */ signal) =>
      done({ ...result, exitCode, signal, duration: now() - start }),
    );
  });
}

/** The file counts as a test if it has none, or fails where none of them did. @param {Report} report @param {string} file @param {string} cwd @param {any} result */
function reportFile(report, file, cwd, { stdout, stderr, exitCode, signal, error, duration }) {
  let hasTests = false;
  let hasFailure = false;
  if (stderr) report.emit('test:stderr', { file, message: stderr });
  for (const { type, data } of decode(stdout, marker, file)) {
    hasTests ||= type === 'test:start';
    hasFailure ||= type === 'test:fail' && !data.todo;
    report.emit(type, data);
  }
  if (exitCode === 0 ? hasTests : hasFailure) return;
  const test = new Test(undefined, 'test', file, {}, () => {});
  test.location = { line: 1, column: 1, file: resolve(cwd, file) };
  test.duration = duration;
  if (exitCode !== 0)
    test.error = Object.assign(failure(error ?? 'test failed', 'testCodeFailure'), {
      exitCode,
      signal,
    });
  report.add(test);
}

/** @param {string[]} files @param {any} options @param {number} width @param {Report} report */
async function runFiles(files, options, width, report) {
  const results = files.map(() => Promise.withResolvers());
  const queue = files.entries();
  const work = async () => {
    for (const [i, file] of queue) results[i].resolve(await runFile(file, options));
  };
  for (let i = 0; i < Math.min(width, files.length); i++) work();
  for (const [i, file] of files.entries())
    reportFile(report, file, options.cwd, await results[i].promise);
  report.end();
}

/** @param {any} options */
export function run(options = {}) {
  requireObject(options, 'options');
  const {
    files,
    globPatterns = [],
    cwd = process.cwd(),
    shard,
    timeout,
    only,
    forceExit,
  } = /** @type {any} */ (options);
  const {
    testNamePatterns = [],
    testSkipPatterns = [],
    execArgv = [],
    concurrency,
    setup,
    isolation,
  } = /** @type {any} */ (options);
  for (const name of [
    'watch',
    'coverage',
    'globalSetupPath',
    'rerunFailuresFilePath',
    'randomize',
  ]) {
    if (Reflect.get(options, name)) throw notImplemented(`The ${name} option of test.run`);
  }
  if (isolation === 'none') throw notImplemented('test.run without isolation');
  if (files !== undefined) requireArray(files, 'options.files');
  const flags = [
    ...execArgv,
    ...[testNamePatterns].flat().map((pattern) => `--test-name-pattern=${pattern}`),
    ...[testSkipPatterns].flat().map((pattern) => `--test-skip-pattern=${pattern}`),
    ...[
      only && '--test-only',
      forceExit && '--test-force-exit',
      Number.isFinite(timeout) && `--test-timeout=${timeout}`,
    ].filter(Boolean),
  ];
  const chosen = files
    ? inShard(/** @type {string[]} */ (files), shard)
    : findFiles(globPatterns, cwd, shard);
  const width = concurrency === true ? os.availableParallelism() : toConcurrency(concurrency, 1);
  const events = new /** @type {any} */ (loadBuiltin('gyre:node/stream').default).Readable({
    objectMode: true,
    read() {},
  });
  const report = new Report((event) => {
    if (event) events.emit(event.type, event.data);
    events.push(event);
  });
  Promise.resolve(setup?.(events)).then(() =>
    runFiles(chosen, { ...options, cwd, execArgv: flags }, width, report),
  );
  return events;
}

/** This process's options, less those that are the runner's own. */
function inheritedOptions() {
  return launch.execArgv.filter(
    (word, i, all) =>
      word !== '--test' &&
      !RUNNER_OPTION.test(word.split('=')[0]) &&
      !RUNNER_OPTION.test(all[i - 1]),
  );
}

export async function runCommand() {
  const globs = launch.script === undefined ? [] : [launch.script, ...launch.args];
  const cwd = process.cwd();
  const [index, total] = getOption('test-shard')?.split('/').map(Number) ?? [1, 1];
  if (
    globs.length > 0 &&
    !globs.some((glob) => /[*?[{]/.test(glob)) &&
    findFiles(globs, cwd).length === 0
  ) {
    writeOutput(2, `Could not find '${globs.join(', ')}'\n`);
    process.exitCode = 1;
    return;
  }
  const files = findFiles(globs, cwd, { index, total });
  const isolation = getOption('test-isolation') ?? 'process';
  if (isolation === 'none') {
    await loadBuiltin('gyre:test_runner/root').runTogether(async () => {
      for (const file of files)
        await importHere(loadBuiltin('gyre:url/file').pathToFileURL(file).href);
    });
    return;
  }
  if (isolation !== 'process') throw invalidArgValue('--test-isolation', isolation);
  const width = toConcurrency(
    Number(getOption('test-concurrency') ?? os.availableParallelism()),
    1,
  );
  const report = new Report(openReporters());
  await runFiles(files, { cwd, execArgv: inheritedOptions() }, width, report);
  if (!report.isSuccess) process.exitCode = 1;
}

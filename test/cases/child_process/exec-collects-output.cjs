const { exec, execFile } = require('node:child_process');
const { promisify } = require('node:util');

const show = (run, ...args) =>
  new Promise((resolve) => {
    run(...args, (error, stdout, stderr) => {
      console.log(error && [error.name, error.message, { ...error }], [stdout, stderr]);
      resolve();
    });
  });

(async () => {
  await show(exec, 'echo 中; echo err >&2');
  await show(exec, 'echo a', { encoding: 'buffer' });
  await show(exec, "printf '\\344\\270'; sleep 0.02; printf '\\255'");
  await show(exec, 'echo err >&2; exit 3');
  await show(exec, 'kill $$');
  await show(exec, 'echo hello', { maxBuffer: 2 });
  await show(execFile, './no-such-program', ['a']);
  await show(execFile, 'sleep', ['60'], { timeout: 5, killSignal: 'SIGKILL' });
  await show(execFile, 'sleep', ['60'], { signal: AbortSignal.abort() });
  await show(execFile, 'sleep', ['60'], { signal: AbortSignal.timeout(5) });

  const running = promisify(execFile)('echo', ['$HOME']);
  console.log(running.child.spawnargs, await running);
  await promisify(exec)('echo a; false').catch((error) => console.log(error.code, error.stdout));
})();

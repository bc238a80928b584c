const { exec, execFile, fork, spawn, spawnSync } = require('node:child_process');
const attempt = require('../process/attempt.cjs');

attempt(() => spawn());
attempt(() => spawn(''));
attempt(() => spawn('true', 1));
attempt(() => spawn('true', [], null));
attempt(() => spawn('true', ['a\0b']));
for (const options of [
  { cwd: 1 },
  { cwd: '/dev/null' },
  { env: { name: '\0' } },
  { argv0: 1 },
  { shell: 1 },
  { uid: 'a' },
  { gid: 1.5 },
  { detached: 1 },
  { timeout: -1 },
  { killSignal: {} },
  { killSignal: 'x' },
  { signal: 1 },
  { serialization: 'x' },
  { stdio: 'x' },
  { stdio: ['x'] },
  { stdio: [{}] },
  { stdio: ['ipc', 'ipc'] },
  { stdio: [0, 1, 2, 999] },
]) {
  attempt(() => spawn('true', options));
}
attempt(() => spawnSync('true', { stdio: ['ipc'] }));
attempt(() => spawnSync('true', { input: 1 }));
attempt(() => spawnSync('true', { maxBuffer: -1 }));
attempt(() => exec(1));
attempt(() => exec('true', {}, 1));
attempt(() => execFile('true', 'a'));
attempt(() => execFile('true', [], 'a'));
attempt(() => fork(1));
attempt(() => fork('a', 1));
attempt(() => fork('a', { stdio: [0, 1, 2] }));
attempt(() => spawn('true').kill('x'));

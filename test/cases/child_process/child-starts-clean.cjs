const { execFileSync, execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');

const shell = (command, options) => execSync(command, { encoding: 'utf8', ...options }).trim();

process.on('SIGINT', () => {});
const status = execFileSync('cat', ['/proc/self/status'], { encoding: 'utf8' });
// The C library reserves the upper signals.
console.log(status.match(/(?<=^Sig(Blk|Ign):\s+\w{8})\w{8}/gm));
fs.openSync(__filename);
const held = shell('ls /proc/$$/fd; true').split('\n');
console.log(held.filter((fd) => fd < 40));
console.log(shell('pwd', { cwd: '/proc' }), shell('echo $0', { shell: 'sh' }));
console.log(`${spawnSync('sh', ['-c', 'echo $0'], { argv0: 'named' }).stdout}`);

const env = Object.assign(Object.create({ INHERITED: 1 }), { A: null, B: undefined, C: [1, 2] });
console.log(execFileSync('env', { env, encoding: 'utf8' }));

for (const detached of [false, true]) {
  const { pid, stdout } = spawnSync('cut', ['-d ', '-f6', '/proc/self/stat'], { detached });
  console.log('leads a session:', Number(stdout) === pid);
}

// The child's PATH is the one searched, past what cannot be run. A script needs no #! line.
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/case-`);
for (const [name, mode] of Object.entries({ a: 0o644, b: 0o755 })) {
  fs.mkdirSync(`${folder}/${name}`);
  fs.writeFileSync(`${folder}/${name}/tool`, `echo ${name} $#`, { mode });
}
const many = Array(30_000).fill('x');
console.log(`${execFileSync('tool', many, { cwd: folder, env: { PATH: 'none:a:b' } })}`);
console.log(spawnSync('tool', { cwd: folder, env: { PATH: 'a:none' } }).error.code);
fs.rmSync(folder, { recursive: true });

// Descriptors can change places.
const swap = `require("child_process").execSync("echo out; echo err >&2", { stdio: [0, 2, 1] })`;
console.log(spawnSync(process.execPath, ['-e', swap], { encoding: 'utf8' }).output);

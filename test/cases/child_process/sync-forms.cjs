const { execFileSync, execSync, spawnSync } = require('node:child_process');

function show(file, args, options) {
  const { error, status, signal, output } = spawnSync(file, args, { encoding: 'utf8', ...options });
  console.log(error && { ...error }, status, signal, output);
}
const shell = (command, options) => show('sh', ['-c', command], options);

shell('cat; echo err >&2; echo more >&3; exit 3', { input: '中', stdio: Array(4).fill('pipe') });
shell('echo 中', { encoding: 'hex', stdio: ['ignore', 'pipe', 'ignore'] });
shell('kill -INT $$');
shell('(sleep 0.05; echo late) & exit');
show('sleep', ['60'], { timeout: 10, killSignal: 'SIGKILL' });
shell('echo hello; exec sleep 60', { maxBuffer: 2 });
show('true', [], { input: Buffer.alloc(5_000_000) });
show('./no-such-program', ['a']);
show('/dev/null');
show('true', [], { cwd: '/no/such/folder' });

const large = Buffer.alloc(20_000_000, 'abcdefg');
console.log(execFileSync('cat', { input: large, maxBuffer: Infinity }).equals(large));
console.log(execSync('echo a | tr a b'));
try {
  execSync('echo out; echo err >&2; exit 2', { stdio: 'pipe', encoding: 'utf8' });
} catch (error) {
  console.log(error.message, Object.keys(error), error.status, error.stdout);
}

const { spawn } = require('node:child_process');
const child = spawn('/bin/sh', ['-c', 'printf hello; exit 3']);
let output = '';
child.stdout.on('data', (chunk) => {
  output += chunk;
});
child.on('spawn', () => console.log('spawn'));
child.on('exit', (code, signal) => console.log('child exit', code, signal));
child.on('close', (code) => console.log('child close', code, output));
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));

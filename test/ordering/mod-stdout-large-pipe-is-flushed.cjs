if (process.argv[2] === 'child') {
  for (let i = 0; i < 64; i++) console.log('x'.repeat(16383));
  process.exitCode = 2;
} else {
  const child = require('node:child_process').spawn(process.execPath, [__filename, 'child']);
  let bytes = 0;
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length;
  });
  child.stdout.once('data', () => spin(20));
  child.on('close', (code) => console.log('received', bytes, 'code', code));
}

function spin(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until);
}

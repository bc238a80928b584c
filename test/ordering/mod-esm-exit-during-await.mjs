import process from 'node:process';

process.on('exit', (code) => console.log('exit event ' + code));
setImmediate(() => process.exit());
await new Promise(() => {});

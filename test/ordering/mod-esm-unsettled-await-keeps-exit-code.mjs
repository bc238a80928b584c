import process from 'node:process';

process.on('exit', (code) => console.log('exit event ' + code));
process.exitCode = 21;
await new Promise(() => {});

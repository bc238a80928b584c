import process from 'node:process';

process.on('beforeExit', (code) => console.log('beforeExit ' + code));
process.on('exit', (code) => console.log('exit event ' + code));
await new Promise((resolve) => setTimeout(resolve, 60000).unref());
console.log('never');

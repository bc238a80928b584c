import process from 'node:process';

process.on('exit', (code) => console.log('exit event ' + code));
await new Promise((resolve) => process.once('beforeExit', resolve));
console.log('resumed');
await new Promise((resolve) => setTimeout(resolve, 1));
console.log('finished');

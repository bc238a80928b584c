import process from 'node:process';

process.on('unhandledRejection', () => console.log('unhandledRejection event'));
process.on('uncaughtException', (error, origin) => console.log('caught', error.message, origin));
process.on('exit', (code) => console.log('exit event ' + code));
await null;
setImmediate(() => console.log('immediate'));
throw new Error('boom');

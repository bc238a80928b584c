import process from 'node:process';

process.nextTick(() => console.log('tick before await'));
await null;
console.log('after await');
await new Promise((resolve) => setTimeout(resolve, 1));
process.nextTick(() => console.log('tick after timer'));
queueMicrotask(() => console.log('microtask after timer'));
await new Promise((resolve) => setImmediate(resolve));
console.log('end');

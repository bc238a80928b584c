// With no top-level await in its graph, a main ES module does not run inside a microtask.
import 'data:text/javascript,Promise.resolve().then(() => console.log("promise of an import"))';

process.on('uncaughtException', (error, origin) => console.log(origin, error.message));
setImmediate(() => console.log('immediate'));
queueMicrotask(() => console.log('microtask'));
process.nextTick(() => console.log('tick'));
throw new Error('thrown');

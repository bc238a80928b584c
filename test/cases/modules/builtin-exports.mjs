import EventEmitter, { once } from 'node:events';
import fs, { promises, readFileSync } from 'node:fs';
import { Server } from 'node:http';
import { builtinModules, createRequire, syncBuiltinESMExports } from 'node:module';
import * as streams from 'node:stream';
import { isMainThread, parentPort } from 'node:worker_threads';

const require = createRequire(import.meta.url);
console.log(once === EventEmitter.once, promises === fs.promises, streams.Readable.name);
console.log(isMainThread, parentPort, class Mine extends Server {}.name, import.meta.main);
console.log((await import('node:fs')).ReadStream === fs.ReadStream);

const original = fs.readFileSync;
fs.readFileSync = () => {};
console.log(readFileSync === original);
syncBuiltinESMExports();
console.log(readFileSync === original);
fs.readFileSync = original;

const unequal = [];
for (const id of builtinModules) {
  if ((await import(id)).default !== require(id)) unequal.push(id);
}
console.log(builtinModules.length, unequal);

console.error = (text) => console.log('error:', text.split('\n')[0]);
console.warn = (...args) => console.log('warn:', ...args);
process.removeAllListeners('warning');
process.on('warning', ({ message }) => console.log(message));

console.group('outer', 1);
console.groupCollapsed();
console.log('two\nlines', { key: 'x'.repeat(70) });
console.dir({ a: { b: 1 }, [Symbol.for('nodejs.util.inspect.custom')]: () => 'no' }, { depth: 0 });
for (let i = 0; i < 3; i++) console.groupEnd();

for (const label of [undefined, 'default', 1, '1']) console.count(label);
console.countReset();
console.count();
console.countReset('unknown');

console.assert(true, 'silent');
console.assert(false);
console.assert(0, 'text', 1);
console.assert(null, { a: 1 });
console.trace('traced %d', 1);
console.clear();

const { log } = console;
console.log = (format, label, time, ...rest) => log(format, label, /^[\d.]+m?s$/.test(time), rest);
console.time();
console.time();
console.timeLog(undefined, 'data');
console.timeEnd();
console.timeEnd();
console.log = log;

console.log(Object.keys(console).join(), `${console}`, log.name, log.prototype);

const { mock } = require('node:test');

const object = { size: 1, twice: (n) => n * 2 };
const { mock: twice } = mock.method(object, 'twice', () => 0, { times: 1 });
const { mock: size } = mock.property(object, 'size', 5);
size.mockImplementationOnce(6, 1);
console.log(object.twice(2), object.twice(2), twice.calls[0].arguments);
console.log(object.size, object.size, object.size, size.accessCount());
const fn = mock.fn();
fn.mock.mockReturnValue(7);
console.log(fn(), fn.mock.callCount());

mock.timers.enable({ now: 100 });
const signal = AbortSignal.timeout(15);
setInterval(() => console.log('interval', Date.now()), 10);
setTimeout(() => console.log('timeout'), 10);
clearTimeout(setTimeout(() => console.log('cleared'), 1));
mock.timers.tick(10);
mock.timers.runAll();
console.log(signal.aborted);
mock.reset();
console.log(object.size, Date.now() > 1e9);

mock.timers.enable();
const beats = require('node:timers/promises').setInterval(10, 'beat');
const first = beats.next();
mock.timers.tick(20);
Promise.all([first, beats.next(), beats.return()]).then(console.log);

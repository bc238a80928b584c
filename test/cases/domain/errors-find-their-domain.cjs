const domain = require('node:domain');
const EventEmitter = require('node:events');
const fs = require('node:fs');

const fail = (message) => () => {
  throw new Error(message);
};
const steps = {
  tick: (d) => d.run(() => process.nextTick(fail('tick'))),
  timer: (d) => d.run(() => setTimeout(fail('timer'))),
  read: (d) => d.run(() => fs.readFile(__filename, fail('read'))),
  run: (d) => d.run(fail('run')),
  bind: (d) => setImmediate(d.bind(fail('bind'))),
  intercept: (d) => d.intercept(fail('not called'))(new Error('intercept')),
  emitter: (d) => d.run(() => new EventEmitter()).emit('error', new Error('emitted')),
  listener(d) {
    const emitter = new EventEmitter().on('x', fail('listener'));
    d.add(emitter);
    emitter.emit('x');
  },
  nested: (d) => d.run(() => domain.create().on('error', fail('again')).run(fail('first'))),
  removed(d) {
    const emitter = new EventEmitter();
    d.add(emitter);
    d.remove(emitter);
    emitter.emit('error', new Error('removed'));
  },
};

let next;
process.on('uncaughtException', (error) => {
  console.log('  no domain:', error.message);
  next();
});
(async () => {
  for (const [name, step] of Object.entries(steps)) {
    console.log(name);
    await new Promise((resolve) => {
      next = resolve;
      const d = domain.create().on('error', (error) => {
        console.log(' ', error.message, error.domain === d, error.domainThrown);
        resolve();
      });
      setImmediate(step, d);
    });
  }
  const d = domain.create();
  console.log(d.run((value) => [value, process.domain === d, domain.active === d], 1));
})();

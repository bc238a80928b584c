require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');

let weak;
function make() {
  weak = new WeakRef({});
}
function look(label) {
  gc();
  console.log(label, weak.deref());
}

process.nextTick(make);
process.on('unhandledRejection', () => look('rejection'));
Promise.reject(new Error('unhandled'));
setImmediate(make);
setImmediate(look, 'immediate');

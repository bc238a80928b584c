const assert = require('node:assert');
const { EventEmitterAsyncResource } = require('node:events');
const { Interface } = require('node:readline');
const { promisify } = require('node:util');

console.log(promisify(Interface.prototype.question).name);
try {
  Reflect.get(EventEmitterAsyncResource.prototype, 'asyncResource', {});
} catch (error) {
  console.log(error.stack.split('\n')[1].split(' (')[0]);
}
Promise.all([assert.doesNotReject(assert.rejects(Promise.reject(1), /2/))]).catch((error) =>
  console.log(/ at .*doesNotReject/.test(error.actual.stack)),
);

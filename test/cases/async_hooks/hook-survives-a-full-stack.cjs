const { createHook } = require('node:async_hooks');

createHook({ init() {} }).enable();
function descend() {
  new Promise(() => {});
  descend();
}
try {
  descend();
} catch (error) {
  console.log(error.name);
}

module.exports = {
  tick: (callback) => process.nextTick(callback),
  microtask: (callback) => queueMicrotask(callback),
  immediate: (callback) => setImmediate(callback),
  timer: (callback) => setTimeout(callback, 1),
};

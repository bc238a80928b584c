// A slip that is easy to make in tick-follows-its-timer.cjs: nextTick takes a function, not text.
setTimeout(() => {
  try {
    process.nextTick('next tick');
  } catch (error) {
    console.log(error.name, error.code);
  }
}, 0);

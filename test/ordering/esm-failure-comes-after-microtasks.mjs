// The failure of an asynchronous main module takes a few microtasks to end the process.
function count(step) {
  console.log('microtask', step);
  if (step < 20) queueMicrotask(() => count(step + 1));
}

await null;
count(0);
throw new Error('late');

// The stack of an error from the library has as many frames as the limit says, and no more.
function nest(depth) {
  return depth === 0 ? require('node:fs').readFileSync({}) : nest(depth - 1);
}

for (const limit of [0, 1, 10]) {
  Error.stackTraceLimit = limit;
  try {
    nest(20);
  } catch (error) {
    console.log(error.stack.split('\n    at ').length - 1, Error.stackTraceLimit);
  }
}

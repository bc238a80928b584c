const original = process._fatalException;
process._fatalException = (error, isRejection) => {
  console.log('wrapper', error.message, isRejection);
  return original(error, isRejection);
};
process.on('uncaughtException', (error, origin) => console.log(error.message, origin));

setImmediate(() => {
  Promise.reject(new Error('rejected'));
  setImmediate(() => {
    process._fatalException = undefined;
    throw new Error('with no handler');
  });
});
throw new Error('thrown');

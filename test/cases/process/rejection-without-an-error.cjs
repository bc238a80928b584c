// A rejection whose reason is no error is wrapped in one.
process.on('uncaughtException', (error) => console.log(error.code, String(error)));
Promise.reject(null);

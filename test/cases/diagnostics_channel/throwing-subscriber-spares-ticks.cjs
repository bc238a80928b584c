// A subscriber's error is reported from a tick, and the ticks behind it are not put off.
const channel = require('node:diagnostics_channel').channel('test');

process.on('uncaughtException', (error) => console.log('caught', error.message));
channel.subscribe(() => {
  throw new Error('in subscriber');
});
setImmediate(() => console.log('immediate'));
channel.publish('message');
process.nextTick(() => console.log('tick'));

const net = require('node:net');
const { PerformanceObserver } = require('node:perf_hooks');

const server = net.createServer((socket) => socket.end());
server.listen(0, '127.0.0.1', () => {
  const { port, family } = server.address();
  const observer = new PerformanceObserver((list) => {
    for (const { name, entryType, detail } of list.getEntries()) {
      console.log(name, entryType, detail.host, detail.port === port);
    }
    observer.disconnect();
    server.close();
  });
  observer.observe({ type: 'net' });
  const lookup = (_host, options, done) => {
    console.log(options);
    done(null, '127.0.0.1', 4);
  };
  net.connect({ port, family, lookup });
});

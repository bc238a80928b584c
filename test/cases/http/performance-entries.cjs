const http = require('node:http');
const { PerformanceObserver } = require('node:perf_hooks');
const { fetchText, serving, show } = require('./loopback.cjs');

const entries = [];
const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
const server = http.createServer((_request, response) => response.setHeader('X-Tide', 'low').end());

serving(server, async (address) => {
  observer.observe({ type: 'http' });
  await fetchText({ ...address, path: '/seen', headers: { Host: 'shore' } });
  entries.push(...observer.takeRecords());
  observer.disconnect();
  await fetchText({ ...address, path: '/unseen' });
  for (const {
    name,
    entryType,
    duration,
    detail: { req, res },
  } of entries.sort((a, b) => a.name.localeCompare(b.name))) {
    show(name, [
      entryType,
      duration >= 0,
      req.method,
      req.url.replace(address.port, 'PORT'),
      req.headers.host,
      res.statusCode,
      res.statusMessage,
      res.headers['x-tide'],
    ]);
  }
});

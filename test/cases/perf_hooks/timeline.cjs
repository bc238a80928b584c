const { PerformanceObserver, performance, timerify } = require('node:perf_hooks');
const attempt = require('../events/attempt.cjs');

// Entries are sorted by time, and the function's must come after the fixed times below.
while (performance.now() < 10);

const names = (entries) => entries.map(({ entryType, name }) => `${entryType} ${name}`);
new PerformanceObserver((list) => console.log(names(list.getEntries()))).observe({
  entryTypes: ['measure', 'function'],
});
attempt(
  () => Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 1000,
  () => performance.mark('late', { startTime: 9, detail: [1] }),
  () => JSON.stringify(performance.mark('early', { startTime: 2 })),
  () => performance.measure('between', 'early', 'late'),
  () => performance.measure('before', { end: 'late', duration: 3 }).startTime,
  () => names(performance.getEntries()),
  () => timerify(Math.max)(1, 2),
  () => performance.measure('x', 'missing'),
  () => performance.measure('x', { start: 1, end: 2, duration: 1 }),
  () => performance.mark('x', { startTime: -1 }),
  () => performance.clearMarks('early'),
  () => new PerformanceObserver(() => {}).observe({}),
);
new PerformanceObserver((list) => console.log(names(list.getEntries()))).observe({
  type: 'mark',
  buffered: true,
});

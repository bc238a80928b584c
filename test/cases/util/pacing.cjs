const { debounce, throttle } = require('node:util');

const outcomes = async (promises) =>
  console.log(
    (await Promise.allSettled(promises)).map(({ value, reason }) => value ?? reason.code),
  );
const double = (n) => n * 2;

(async () => {
  for (const options of [{}, { leading: true }, { rejectOnCancel: true }]) {
    await outcomes([1, 2, 3].map(debounce(double, 1, options)));
  }
  const slow = debounce(double, 1e6);
  const flushed = slow(1);
  console.log(slow.name, slow.pendingCount, slow.pending === flushed);
  slow.flush();
  const cancelled = slow(2);
  slow.cancel();
  await outcomes([flushed, cancelled]);

  await outcomes([1, 2, 3].map(throttle(double, 1, 2)));
  await outcomes([1, 2, 3].map(throttle(double, 2, 1e6, { overflow: 'drop' })));
  const controller = new AbortController();
  const single = throttle(double, 9, 1e6, {
    concurrency: 1,
    maxPending: 1,
    signal: controller.signal,
  });
  const calls = [1, 2, 3].map(single);
  console.log(single.activeCount, single.pendingCount, single.hasImmediateCapacity());
  controller.abort();
  await outcomes([...calls, single(4)]);
})();

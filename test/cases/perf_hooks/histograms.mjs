import { createHistogram, eventLoopUtilization, monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';

console.log(createHistogram());
for (const options of [{}, { lowest: 100, figures: 1 }, { figures: 5 }]) {
  const histogram = createHistogram(options);
  for (let i = 1; i <= 40; i++) histogram.record(i ** 6);
  const { count, min, maxBigInt, mean, stddev, percentiles } = histogram;
  console.log(count, min, maxBigInt, Math.round(mean), Math.round(stddev), percentiles);
  console.log([1, 33.3, 50, 99, 100].map((percent) => histogram.percentile(percent)));
}

const delay = monitorEventLoopDelay({ resolution: 1 });
console.log(delay.enable(), delay.enable());
await setTimeout(1);
const before = eventLoopUtilization();
while (delay.count < 3) await setTimeout(10);
const { idle, utilization } = eventLoopUtilization(before);
console.log(delay.disable(), delay.max > 0, idle > 0, utilization > 0 && utilization < 1);

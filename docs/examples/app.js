setInterval(() => {}, 60_000);
for (const hours of [1, 2, 3]) setTimeout(() => {}, hours * 3_600_000);
require('node:fs').watch('config.json');
console.log('ready');

let count = 0;
const interval = setInterval(() => {
  console.log(interval._idleTimeout);
  count++;
  if (count === 1) interval._repeat = 3;
  if (count === 2) interval._idleTimeout = 1e6;
  if (count === 3) interval._repeat = null;
}, 1);

const fs = require('node:fs');
const good = fs.createReadStream(__filename, { end: 4 });
for (const event of ['open', 'ready', 'data', 'end', 'close'])
  good.on(event, () => console.log(event));
good.on('close', () => {
  const bad = fs.createReadStream(__filename + '.missing');
  bad.on('error', (error) => console.log('missing: error ' + error.code));
  bad.on('close', () => console.log('missing: close'));
});

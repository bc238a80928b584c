// Keeps a number of reads in flight until all are done.
const fs = require('node:fs');

const form = process.argv[2];
const [total, inFlight, fileCount] = process.argv.slice(3).map(Number);
let started = 0;
let finished = 0;
let bytes = 0;

const nextPath = () => `${started++ % fileCount}.txt`;

function count(content) {
  bytes += content.length;
  if (++finished === total) console.log(finished, bytes);
}

function onRead(error, content) {
  if (error) throw error;
  count(content);
  if (started < total) fs.readFile(nextPath(), onRead);
}

const LANES = {
  callback: () => fs.readFile(nextPath(), onRead),
  async promise() {
    while (started < total) count(await fs.promises.readFile(nextPath(), 'utf8'));
  },
};

for (let i = 0; i < inFlight; i++) LANES[form]();

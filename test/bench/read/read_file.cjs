// Keeps a number of reads in flight until all are done.
const { readFile } = require('node:fs');

const [total, inFlight, fileCount] = process.argv.slice(2).map(Number);
let started = 0;
let finished = 0;
let bytes = 0;

function onRead(error, content) {
  if (error) throw error;
  bytes += content.length;
  if (++finished === total) console.log(finished, bytes);
  else if (started < total) read();
}

function read() {
  readFile(`${started++ % fileCount}.txt`, onRead);
}

for (let i = 0; i < inFlight; i++) read();

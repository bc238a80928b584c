const { readFile } = require('node:fs');

let config = { port: 80 };
readFile('config.json', (error, text) => {
  config = JSON.parse(text);
});
setTimeout(() => console.log('listening on', config.port), 5);

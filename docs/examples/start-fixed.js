const { readFile } = require('node:fs');

readFile('config.json', (error, text) => {
  console.log('listening on', JSON.parse(text).port);
});

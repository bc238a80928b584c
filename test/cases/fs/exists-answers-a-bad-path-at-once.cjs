const fs = require('node:fs');

for (const path of [undefined, {}, 'a\0b', new URL('data:,'), __filename]) {
  fs.exists(path, (isThere) => console.log('answer', isThere));
  console.log('asked');
}

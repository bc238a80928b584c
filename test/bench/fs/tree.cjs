// Copies a tree, searches the copy and removes it.
const fs = require('node:fs');

fs.cpSync('tree', 'copy', { recursive: true });
console.log(fs.readdirSync('copy', { recursive: true }).length, fs.globSync('copy/**/*.js').length);
fs.rmSync('copy', { recursive: true });

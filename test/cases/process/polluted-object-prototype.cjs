// What a script adds to Object.prototype stays out of the library's property descriptors.
Object.prototype.get = function get(key) {
  return this[key];
};

console.log(new TextDecoder().decode(Buffer.from('lazy global')));
console.log(require('node:fs').statSync(__filename).mtime instanceof Date);
console.log(require('node:util').promisify(function named() {}).name);
try {
  setTimeout('not a function');
} catch (error) {
  console.log(String(error));
}

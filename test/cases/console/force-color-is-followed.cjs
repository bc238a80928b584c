// The console heeds FORCE_COLOR as it is at each call.
for (const name of ['FORCE_COLOR', 'NO_COLOR', 'NODE_DISABLE_COLORS']) delete process.env[name];
console.log([1]);
process.env.FORCE_COLOR = '1';
console.log([2]);
delete process.env.FORCE_COLOR;
console.log([3]);
process.env = { FORCE_COLOR: '1' };
console.log([4]);
delete process.env.FORCE_COLOR;
console.log([5]);

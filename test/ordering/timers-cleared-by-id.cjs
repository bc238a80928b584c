const [byNumber, byString] = ['number', 'string'].map((name) => setTimeout(console.log, 1, name));
const kept = setInterval(() => {
  console.log('kept');
  clearInterval(+kept);
}, 1);
clearTimeout(+byNumber);
clearTimeout(`${byString}`);
for (const other of [undefined, null, {}, -1, 'x']) clearTimeout(other);

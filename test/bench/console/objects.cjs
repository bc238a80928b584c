const total = Number(process.argv[2]);
for (let id = 0; id < total; id++) {
  console.log({ id, name: `user${id}`, active: id % 2 === 0, tags: ['a', 'b'], at: { x: id / 4 } });
}

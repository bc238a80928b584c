const total = Number(process.argv[2]);
for (let i = 0; i < total; i++) console.log(`request ${i} was answered`);

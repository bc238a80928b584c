// Goes back and forth between the two queues of a drain.
async function main(total) {
  let sum = 0;
  for (let i = 0; i < total; i++) sum += await new Promise((done) => process.nextTick(done, i));
  console.log(sum);
}

main(Number(process.argv[2]));

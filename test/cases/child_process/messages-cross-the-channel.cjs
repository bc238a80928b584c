const { fork } = require('node:child_process');
const { once } = require('node:events');

const ROLES = {
  echo: () => process.on('message', (message) => process.send(message)),
  late: () => setTimeout(() => process.once('message', (message) => process.send(message)), 100),
  leave() {
    process.send({ cmd: 'NODE_internal' });
    process.send([process.connected, process.env.NODE_CHANNEL_FD]);
    process.disconnect();
  },
  quiet() {},
};

async function roundTrip(serialization, messages) {
  const child = fork(__filename, ['echo'], { serialization });
  const heard = [];
  for (const message of messages) child.send(message);
  await new Promise((resolve) =>
    child.on('message', (message) => heard.push(message) === messages.length && resolve()),
  );
  child.disconnect();
  console.log(
    child.connected,
    child.send(1, (error) => console.log(error.code)),
  );
  await once(child, 'exit');
  return heard;
}

async function main() {
  console.log(await roundTrip('json', [null, 0, 'a\nb', { date: new Date(0), gone: undefined }]));
  const cycle = { set: new Set([1n]), bytes: Buffer.from('a'), wide: new Uint16Array([1]) };
  console.log(await roundTrip('advanced', [Object.assign(cycle, { cycle }), /a/g]));

  const mixed = Array.from({ length: 2000 }, (_, i) =>
    '中'.repeat(i % 500 === 7 ? 500_000 : i % 9),
  );
  for (const serialization of ['json', 'advanced']) {
    console.log(`${await roundTrip(serialization, mixed)}` === `${mixed}`);
  }

  const late = fork(__filename, ['late']);
  late.send('kept for the first listener');
  console.log(await once(late, 'message'));

  for (const role of ['leave', 'quiet']) {
    const child = fork(__filename, [role]);
    const events = [];
    for (const name of ['internalMessage', 'message', 'disconnect']) {
      child.on(name, (value) => events.push([name, value]));
    }
    console.log(await once(child, 'close'), events, child.connected, child.channel);
  }
}

(ROLES[process.argv[2]] ?? main)();

// Sends data to a child and back.
const { fork, spawn } = require('node:child_process');

const [way, count] = process.argv.slice(2);

function messages(serialization) {
  const child = fork(__filename, ['echo'], { serialization });
  child.on('message', (message) => {
    if (message.id < count) child.send({ ...message, id: message.id + 50 });
    if (message.id !== count - 1) return;
    console.log(message.id);
    child.kill();
  });
  for (let id = 0; id < 50; id++) child.send({ id, text: 'a short message' });
}

const WAYS = {
  echo: () => process.on('message', (message) => process.send(message, () => {})),
  json: () => messages('json'),
  advanced: () => messages('advanced'),
  async bytes() {
    const { stdin, stdout } = spawn('cat');
    const chunk = Buffer.alloc(2 ** 16);
    for (let i = 0; i < count; i++) stdin.write(chunk);
    stdin.end();
    let received = 0;
    for await (const { length } of stdout) received += length;
    console.log(received);
  },
};

WAYS[way]();

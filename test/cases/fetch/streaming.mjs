import { once } from 'node:events';
import { connect } from 'node:net';
import { failure, serve } from './server.mjs';

let held;
const hold = (first) => (_, response) => {
  if (first) response.write(first);
  held.resolve(response);
};
function start(path, init) {
  held = Promise.withResolvers();
  return fetch(`${origin}/${path}`, init);
}

const { origin, server } = await serve({
  echo: (request, response) => request.pipe(response),
  silent: hold(),
  partial: hold('first'),
  garbage: (request) => request.socket.end('not HTTP\r\n\r\n'),
  short: (request) => request.socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc'),
  huge: (_, response) => response.setHeader('big', 'x'.repeat(20_000)).end(),
});

server.ref();

// Each chunk is sent only once the one before has come back.
const upload = new TextEncoderStream();
const writer = upload.writable.getWriter();
writer.write('one');
const echoed = await fetch(`${origin}/echo`, {
  method: 'POST',
  body: upload.readable,
  duplex: 'half',
});
for await (const chunk of echoed.body.pipeThrough(new TextDecoderStream())) {
  console.log(chunk);
  if (chunk === 'one') writer.write('two');
  else writer.close();
}

const large = Buffer.alloc(3_000_001, 'abcdefg');
console.log(
  large.equals(await (await fetch(`${origin}/echo`, { method: 'POST', body: large })).bytes()),
);

const early = new AbortController();
const waiting = failure(start('silent', { signal: early.signal }));
const abandoned = once(await held.promise, 'close');
early.abort(new RangeError('my reason'));
console.log(await waiting);
await abandoned;

const late = new AbortController();
const reader = (await start('partial', { signal: late.signal })).body.getReader();
console.log(await reader.read());
late.abort();
console.log(await failure(reader.read()));

const cut = await start('partial');
(await held.promise).destroy();
console.log(await failure(cut.text()));

console.log(await failure(fetch(`${origin}/garbage`)));
console.log(await failure(fetch(`${origin}/short`).then((response) => response.text())));
console.log(await failure(fetch(`${origin}/huge`)));
const broken = new ReadableStream({
  pull: (controller) => controller.error(new Error('no source')),
});
console.log(
  await failure(fetch(`${origin}/silent`, { method: 'POST', body: broken, duplex: 'half' })),
);

// The local port of a connection is taken, but nobody listens on it.
const occupant = connect(server.address().port, '127.0.0.1');
await once(occupant, 'connect');
console.log(await failure(fetch(`http://127.0.0.1:${occupant.localPort}`)));
occupant.destroy();
server.unref();

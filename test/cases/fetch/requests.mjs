import { AsyncLocalStorage } from 'node:async_hooks';
import { text } from 'node:stream/consumers';
import { failure, serve } from './server.mjs';

const echo = async (request, response) => {
  const { host, ...headers } = request.headers;
  response.end(JSON.stringify({ method: request.method, headers, body: await text(request) }));
};
const redirect = (status, location) => (_, response) =>
  response.writeHead(status, { location }).end();
const other = await serve({ echo });
const { origin } = await serve({
  echo,
  cookies: (_, response) =>
    response.writeHead(418, 'Short And Stout', { 'set-cookie': ['a', 'b'] }).end('tea'),
  empty: (_, response) => response.writeHead(204).end(),
  see: redirect(303, '/echo'),
  again: redirect(307, '/echo'),
  away: redirect(302, `${other.origin}/echo`),
  loop: redirect(302, '/loop'),
});
const json = async (path, init) => (await fetch(`${origin}/${path}`, init)).json();

console.log(await json('echo'));
console.log(await json('echo', { method: 'PUT', body: new Blob(['é'], { type: 'a/b' }) }));

const teapot = await fetch(`${origin}/cookies#fragment`);
console.log(
  teapot.status,
  teapot.statusText,
  teapot.ok,
  teapot.headers.getSetCookie(),
  teapot.url === `${origin}/cookies`,
);
console.log(await teapot.clone().bytes(), await teapot.text());
console.log(
  (await fetch(`${origin}/empty`)).body,
  (await fetch(`${origin}/cookies`, { method: 'HEAD' })).body,
);

for (const path of ['see', 'again', 'away']) {
  const { method, body, headers } = await json(path, {
    method: 'POST',
    body: 'data',
    headers: { authorization: 'secret' },
  });
  console.log(path, method, body, headers.authorization);
}
console.log((await fetch(`${origin}/see`, { redirect: 'manual' })).status);
console.log(await failure(fetch(`${origin}/see`, { redirect: 'error' })));
console.log(await failure(fetch(`${origin}/loop`)));

const storage = new AsyncLocalStorage();
console.log(
  await Promise.all(
    [1, 2, 3].map((id) => storage.run(id, () => json('echo').then(() => storage.getStore()))),
  ),
);

const [entry] = performance.getEntriesByName(`${origin}/cookies#fragment`);
console.log(entry.entryType, entry.initiatorType, entry.responseStatus, entry.decodedBodySize);

// The idle connections are still open, and must not hold the process.

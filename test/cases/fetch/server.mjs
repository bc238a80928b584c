import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves `routes` by path. Neither the server nor its connections hold the process. */
export async function serve(routes) {
  const server = createServer((request, response) =>
    routes[request.url.slice(1)](request, response),
  );
  server.keepAliveTimeout = 600_000;
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

export const failure = (promise) =>
  promise.then(
    () => 'no error',
    ({ name, message, cause }) => `${name}: ${message} (${cause?.code ?? cause?.message})`,
  );

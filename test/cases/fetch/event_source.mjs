// Node needs --experimental-eventsource for this.

import { serve } from './server.mjs';

const { origin } = await serve({
  events({ headers }, response) {
    if (headers['last-event-id'] === '7') return response.writeHead(204).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(': comment\nretry: 1\ndata: two\ndata: lines\n\nevent: named\nid: 7\ndata: é\n\n');
  },
});

// The wait before connecting again does not hold the process.
const hold = setInterval(() => {}, 1000);
const source = new EventSource(`${origin}/events`);
const show = (event) =>
  console.log(
    event instanceof MessageEvent,
    event.type,
    [event.data, event.lastEventId],
    event.origin === origin,
  );
source.onopen = () => console.log('open');
source.onmessage = show;
source.addEventListener('named', show);
source.onerror = () => {
  console.log('error', source.readyState);
  if (source.readyState === EventSource.CLOSED) clearInterval(hold);
};

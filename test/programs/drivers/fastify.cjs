const { Readable } = require('node:stream');
const app = require('fastify')({ bodyLimit: 64 });

const body = { type: 'object', required: ['xs'], properties: { xs: { type: 'array' } } };
const response = { 200: { type: 'object', properties: { id: { type: 'integer' } } } };
app.addHook('onClose', async () => console.log('closed'));
app.get('/ship/:id', { schema: { response } }, async ({ params }) => ({ ...params, hidden: 1 }));
app.post('/sum', { schema: { body } }, async ({ body }) => body.xs.reduce((a, b) => a + b));
app.get('/stream', (_, reply) =>
  reply.type('text/plain').send(Readable.from(['ebb', ' ', 'flow'])),
);
app.get('/boom', async () => {
  throw new Error('boom');
});

app.listen({ port: 0, host: '127.0.0.1' }).then(async () => {
  const call = require('./client.cjs')(app.server.address().port);
  for (const text of ['{"xs":[1,2,3]}', '{}', '{', ' '.repeat(65)])
    await call('POST', '/sum', text);
  for (const path of ['/ship/7', '/stream', '/boom', '/nowhere']) await call('GET', path);
  const injected = await app.inject('/ship/8');
  console.log('injected', injected.statusCode, injected.body);
  await app.close();
});

const { createReadStream } = require('node:fs');
const { json } = require('node:stream/consumers');
const Koa = require('koa');

const app = new Koa();
app.silent = true;
app.use(async (context, next) => {
  await next();
  if (context.path === '/ship') context.body.seenBy = 'the outer middleware';
});
app.use(async (context) => {
  if (context.path === '/ship') context.body = { query: context.query };
  if (context.path === '/sum')
    context.body = { sum: (await json(context.req)).reduce((a, b) => a + b) };
  if (context.path === '/file') context.body = createReadStream(`${__dirname}/../inputs/doc.md`);
  if (context.path === '/moved') context.redirect('/ship');
  if (context.path === '/empty') context.status = 204;
  if (context.path === '/boom') context.throw(418, 'short and stout');
});
const server = app.listen(0, '127.0.0.1', async () => {
  const call = require('./client.cjs')(server.address().port);
  await call('POST', '/sum', '[1,2,3]');
  await call('HEAD', '/ship');
  for (const path of ['/ship?x=1&x=2', '/file', '/moved', '/empty', '/boom', '/nowhere']) {
    await call('GET', path);
  }
  server.close(() => console.log('closed'));
});

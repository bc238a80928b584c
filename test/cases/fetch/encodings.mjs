import { resolveObjectURL } from 'node:buffer';
import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import zlib from 'node:zlib';
import { failure, serve } from './server.mjs';

const text = 'compressible '.repeat(10_000);
const encoded = (encoding, body) => (_, response) =>
  response.setHeader('content-encoding', encoding).end(body);
const routes = {
  gzip: encoded('gzip', zlib.gzipSync(text)),
  deflate: encoded('deflate', zlib.deflateSync(text)),
  raw: encoded('deflate', zlib.deflateRawSync(text)),
  brotli: encoded('br', zlib.brotliCompressSync(text)),
  zstd: encoded('zstd', zlib.zstdCompressSync(text)),
  both: encoded('gzip, br', zlib.brotliCompressSync(zlib.gzipSync(text))),
  unknown: encoded('other', text),
};
const { origin } = await serve({
  ...routes,
  damaged: encoded('gzip', 'not gzip at all'),
  async form(request, response) {
    const form = await new Response(Readable.toWeb(request), {
      headers: request.headers,
    }).formData();
    const file = form.get('file');
    response.end(
      JSON.stringify([form.getAll('field'), file.name, file.type, (await file.text()) === text]),
    );
  },
});

for (const path in routes)
  console.log(path, (await (await fetch(`${origin}/${path}`)).text()) === text);
console.log(await failure(fetch(`${origin}/damaged`).then((response) => response.text())));

for (const hashed of [text, 'other']) {
  console.log(
    await failure(
      fetch(`${origin}/gzip`, { integrity: `sha256-${hash('sha256', hashed, 'base64')}` }),
    ),
  );
}

const body = new FormData();
body.append('field', 'é');
body.append('field', 'two\nlines');
body.append('file', new Blob([text], { type: 'text/plain' }), 'a "b".txt');
console.log(await (await fetch(`${origin}/form`, { method: 'POST', body })).json());

const url = URL.createObjectURL(new Blob(['0123456789'], { type: 'a/b' }));
const part = await fetch(url, { headers: { range: 'bytes=2-4' } });
console.log(resolveObjectURL(url), part.status, await part.text());
URL.revokeObjectURL(url);
console.log(resolveObjectURL(url), await failure(fetch(url)));

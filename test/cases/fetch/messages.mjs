// Headers, Request, Response and FormData, with no network.

const headers = new Headers([
  ['B', '1'],
  ['set-cookie', 'x'],
  ['b', '2'],
  ['Set-Cookie', 'y'],
]);
console.log(headers, [...headers], headers.getSetCookie());
console.log(Response.json({ a: 1 }, { status: 201 }));

const form = new FormData();
form.append('text', 'line\nbreak');
form.append('file', new File(['é'], 'a"b.txt', { type: 'text/plain', lastModified: 0 }));
console.log(form);

const request = new Request('http://127.0.0.1/a b', {
  method: 'POST',
  body: new URLSearchParams({ q: 'é' }),
});
console.log(
  request.url,
  request.headers,
  await request.clone().text(),
  await request.formData(),
  request.bodyUsed,
);
const streamed = new Response(ReadableStream.from([Buffer.from('[1,'), Buffer.from('2]')]));
console.log(await streamed.clone().json(), await streamed.blob());
console.log(await (await fetch('data:text/plain;base64,aGk=')).text());

for (const attempt of [
  () => request.text(),
  () => new Headers({ a: 'split\r\nheader' }),
  () => new Response('', { status: 99 }),
  () => structuredClone(headers),
  () => fetch('no url'),
  () => fetch('other:thing'),
  () => fetch('data:,', { signal: AbortSignal.abort() }),
]) {
  try {
    await attempt();
  } catch (error) {
    console.log(error.name, JSON.stringify(error.message), error.cause?.message);
  }
}

const attempt = require('../events/attempt.cjs');

const controller = new AbortController();
const { signal } = controller;
const child = AbortSignal.any([signal, new AbortController().signal]);
const grandchild = AbortSignal.any([child, signal]);
grandchild.onabort = () => console.log('replaced');
grandchild.addEventListener('abort', () => console.log('after the handler'));
grandchild.onabort = (event) => console.log('grandchild', event.isTrusted, grandchild.reason);
child.onabort = () => console.log('child');
signal.onabort = () => console.log('source', child.aborted, grandchild.aborted);
controller.abort('first');
controller.abort('second');

attempt(
  () => controller,
  () => AbortSignal.any([child]).reason,
  () => AbortSignal.abort().throwIfAborted(),
  () => new AbortSignal(),
  () => AbortSignal.any([1]),
  () => AbortSignal.timeout(-1),
  () => {
    throw new DOMException('message', { name: 'SyntaxError' });
  },
  () => [new DOMException().name, new DOMException() instanceof Error, DOMException.TIMEOUT_ERR],
);

const holder = setTimeout(() => {}, 60000);
AbortSignal.any([AbortSignal.timeout(1)]).onabort = ({ target }) => {
  console.log(target.reason.name);
  clearTimeout(holder);
};

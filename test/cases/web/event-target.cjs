const attempt = require('../events/attempt.cjs');

process.on('uncaughtException', (error) => console.log('uncaught', error.code ?? error));
const target = new EventTarget();
const late = () => console.log('late');
const removed = () => console.log('removed');
const controller = new AbortController();
target.addEventListener(
  'x',
  (event) => {
    console.log(event.eventPhase, event.currentTarget === target, event.detail, event.isTrusted);
    target.addEventListener('x', late);
    target.removeEventListener('x', removed, true);
    event.preventDefault();
  },
  { passive: true },
);
target.addEventListener('x', removed, { capture: true });
target.addEventListener('x', { handleEvent: (event) => event.preventDefault() }, { once: true });
target.addEventListener('x', () => console.log('until aborted'), { signal: controller.signal });
target.addEventListener('x', () => Promise.reject('rejected'), { once: true });

for (const detail of [1, 2]) {
  const event = new CustomEvent('x', { cancelable: true, detail });
  console.log(target.dispatchEvent(event), event.eventPhase, event.currentTarget, event.target);
  controller.abort();
}

target.addEventListener('again', (event) => target.dispatchEvent(event));
target.dispatchEvent(new Event('again'));

attempt(
  () => new Event(),
  () => new Event('x', 1),
  () => Event.prototype.type,
  () => target.addEventListener('x'),
  () => target.addEventListener('x', 1),
  () => target.addEventListener('x', late, { signal: 1 }),
  () => target.dispatchEvent({ type: 'x' }),
  () => [String(target), Event.AT_TARGET, navigator.hardwareConcurrency > 0],
);

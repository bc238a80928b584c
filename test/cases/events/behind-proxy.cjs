// Reactive frameworks wrap whatever they are given in a Proxy.

const controller = new AbortController();
const signal = new Proxy(new Proxy(controller.signal, {}), {});
signal.addEventListener('abort', (event) => console.log('listener', new Proxy(event, {}).type));
signal.onabort = () => console.log('handler');
console.log(signal.aborted, signal.onabort === controller.signal.onabort);
controller.abort('why');
console.log(signal.reason, Object.create(signal).aborted);

const target = new Proxy(new EventTarget(), {});
target.addEventListener('ping', function (event) {
  console.log(this === target, event.target === target, event.detail);
});
target.dispatchEvent(new CustomEvent('ping', { detail: 1 }));

try {
  EventTarget.prototype.dispatchEvent.call(new Proxy({}, {}), new Event('ping'));
} catch (error) {
  console.log(error.code);
}

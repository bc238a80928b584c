export default class EventEmitter {
  _events = Object.create(null);
  on(name, listener) {
    this._events[name] = [...(this._events[name] ?? []), listener];
    return this;
  }
  removeAllListeners(name) {
    delete this._events[name];
    return this;
  }
  emit(name, ...args) {
    const listeners = this._events[name] ?? [];
    for (const listener of listeners) listener.apply(this, args);
    return listeners.length > 0;
  }
}

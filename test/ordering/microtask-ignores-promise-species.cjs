Object.defineProperty(Promise, Symbol.species, {
  get() {
    throw new Error('consulted');
  },
});
queueMicrotask(() => console.log('ran'));

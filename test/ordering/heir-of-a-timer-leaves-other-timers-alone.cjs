// gyre ignores the heir. Node's list is tangled by it, so the expected output is not Node's.
const [, second, third] = ['first', 'second', 'third', 'fourth'].map((name) =>
  setTimeout(() => console.log(name), 1),
);
clearTimeout(Object.create(second));
clearTimeout(third);
clearTimeout(second);

// Frameworks keep a timer behind a proxy.
const hidden = setTimeout(() => console.log('cleared'), 1);
clearTimeout(new Proxy(hidden, {}));

import * as self from './module_namespace.mjs';

console.log(self);
export const late = { a: 1 };
export function early() {}
console.log(self, { nested: { deeper: { deepest: self } } });

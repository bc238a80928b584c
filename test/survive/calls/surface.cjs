// Finds what a script can call, by walking modules and live objects.

const { runInNewContext } = require('node:vm');
const { attempt } = require('./trap.cjs');

const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const isObject = (value) => Object(value) === value;
const nameOf = (key) => (typeof key === 'symbol' ? `[${key.description}]` : key);

const LANGUAGE_GLOBALS = new Set(runInNewContext('Object.getOwnPropertyNames(globalThis)'));
LANGUAGE_GLOBALS.delete('console');

/** The language's own objects and functions, which are V8's to test. */
const language = new Set([globalThis]);
function addToLanguage(value) {
  if (!isObject(value) || language.has(value)) return;
  language.add(value);
  addToLanguage(getPrototypeOf(value));
  for (const key of ownKeys(value)) {
    // That one is gyre's.
    if (key === 'prepareStackTrace') continue;
    Object.values(getOwnPropertyDescriptor(value, key)).forEach(addToLanguage);
  }
}
for (const name of LANGUAGE_GLOBALS) addToLanguage(globalThis[name]);
[[].values(), new Map().keys(), function* () {}, async function* () {}].forEach(addToLanguage);

const isLanguage = (value) => language.has(value);

/** The methods, getters and setters of an object, with those that it inherits. */
function membersOf(object, isSkipped) {
  const members = new Map();
  for (let holder = object; holder && !isLanguage(holder); holder = getPrototypeOf(holder)) {
    if (isSkipped(holder)) continue;
    for (const key of ownKeys(holder)) {
      if (key === 'constructor' || members.has(key)) continue;
      members.set(key, getOwnPropertyDescriptor(holder, key));
    }
  }
  return [...members].flatMap(([key, descriptor]) =>
    ['value', 'get', 'set']
      .filter((part) => typeof descriptor[part] === 'function' && !isLanguage(descriptor[part]))
      .map((part) => ({ key, part, action: descriptor[part] })),
  );
}

/** The objects that an object holds, as keys and values. */
function partsOf(object) {
  return ownKeys(object)
    .filter((key) => key !== 'prototype' && key !== 'constructor')
    .map((key) => [key, attempt(() => object[key])])
    .filter(([, part]) => isObject(part) && !isLanguage(part) && !ArrayBuffer.isView(part))
    .filter(([, part]) => attempt(() => ownKeys(part)));
}

module.exports = { LANGUAGE_GLOBALS, isLanguage, isObject, membersOf, nameOf, partsOf };

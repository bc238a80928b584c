import { newEnvironment } from 'gyre:native/process';

/** `structuredClone` teaches this how to be copied. */
export const environmentPrototype = {};

/** @returns {Record<string, string | undefined>} */
export const makeEnvironment = () => Object.setPrototypeOf(newEnvironment(), environmentPrototype);

import { notImplemented } from 'gyre:internal/errors';

/** @param {unknown} _input */
export function fetch(_input) {
  return Promise.reject(notImplemented('fetch'));
}

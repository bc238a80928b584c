import { Readline } from 'gyre:readline/actions';
import { Interface as BaseInterface, promiseAnswer } from 'gyre:readline/interface';

class Interface extends BaseInterface {
  /**
   * @param {string} query
   * @param {{ signal?: AbortSignal }} [options]
   */
  question(query, options) {
    return promiseAnswer.call(this, query, options);
  }
}

export default {
  Interface,
  Readline,
  createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args),
};

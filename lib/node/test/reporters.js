import stream from 'gyre:node/stream';
import { FORMATS } from 'gyre:test_runner/reporters';

/** @param {string} name */
const generator = (name) =>
  async function* (/** @type {AsyncIterable<any>} */ events) {
    const format = FORMATS[name]();
    for await (const event of events) yield format(event);
    yield format(null);
  };

/** Works with or without `new`. */
function spec() {
  const format = FORMATS.spec();
  return new /** @type {any} */ (stream).Transform({
    writableObjectMode: true,
    /** @param {any} event @param {unknown} _ @param {Function} done */
    transform: (event, _, done) => done(null, format(event)),
    flush: (/** @type {Function} */ done) => done(null, format(null)),
  });
}

export default {
  dot: generator('dot'),
  junit: generator('junit'),
  spec,
  tap: generator('tap'),
  lcov: FORMATS.lcov,
};

// What a script can do in the middle of a call, from a getter, a coercion or a callback.

const { isTargetOption } = require('./safety.cjs');
const { refuse } = require('./values.cjs');

const ENDINGS = `close closeSync destroy end abort cancel terminate reset resetAndDestroy final
  digest releaseBuffer disconnect disable unref`.split(/\s+/);
// Options that say how much work to do, where a large value rightly takes hours.
const COSTS = new Set(['modulusLength', 'primeLength', 'divisorLength', 'iterations', 'length']);
const DESCRIPTOR_KEYS = new Set(['get', 'set', 'value', 'writable', 'enumerable', 'configurable']);
// A callback that causes its own event would otherwise never stop.
const MOST_SPRINGS = 4;

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const endingsOf = (object) =>
  ENDINGS.filter((key) => typeof attempt(() => object[key]) === 'function');

class Trap {
  /** What it may close or end. */
  victims = [];
  /** Makes the call again. */
  repeat = () => {};
  #memories = [];
  #springs = 0;

  static askedOptions = new Set();
  static isCost = (key) => COSTS.has(key);

  constructor(random, badValue) {
    this.random = random;
    this.badValue = badValue;
  }

  /** A copy whose memory this trap may take away. */
  bytes(source) {
    const { length } = source;
    const memory = new ArrayBuffer(length, this.random.oneIn(2) ? { maxByteLength: length } : {});
    this.#memories.push(memory);
    const copy = Buffer.from(memory, 0, length);
    copy.set(source);
    return copy;
  }

  /** Stands for `object`. Whichever option is asked for may be bad, or differ when asked again. */
  watch(object) {
    const { random } = this;
    const odds = random.pick([3, 10, 30]);
    const get = (target, key) => {
      if (isTargetOption(key) || COSTS.has(key)) return target[key];
      // Inheriting a descriptor's key would only make every `defineProperty` fail.
      if (typeof key === 'string' && !DESCRIPTOR_KEYS.has(key)) Trap.askedOptions.add(key);
      if (!random.oneIn(odds)) return target[key];
      return typeof key === 'symbol' || random.oneIn(2)
        ? this.spring(target[key])
        : this.badValue();
    };
    return new Proxy(object, { get });
  }

  spring(result) {
    if (this.#springs++ >= MOST_SPRINGS) return result;
    const choice = this.random.below(10);
    if (choice === 0) refuse();
    if (choice === 1) attempt(this.repeat);
    else if (choice < 6) this.takeMemory();
    else this.#endVictim();
    return result;
  }

  takeMemory() {
    for (const memory of this.#memories.splice(0)) {
      attempt(() => (memory.resizable ? memory.resize(this.random.below(2)) : memory.transfer(0)));
    }
  }

  #endVictim() {
    const victim = this.random.pick(this.victims);
    if (victim === process) return;
    attempt(() => victim[this.random.pick(endingsOf(victim))]());
  }
}

module.exports = { Trap, attempt };

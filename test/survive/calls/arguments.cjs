// Makes the arguments of one call: valid ones if any are known, with bad ones mixed in.

const { Kept, isTargetOption } = require('./safety.cjs');
const { Trap } = require('./trap.cjs');
const { PLAUSIBLE, BAD, ONLY_FOR_INERT, coercing, refuse, withGetter } = require('./values.cjs');

const VALUES = { ...PLAUSIBLE, ...BAD, ...ONLY_FOR_INERT };
const NAMES = {
  reaching: { plausible: Object.keys(PLAUSIBLE), any: Object.keys({ ...PLAUSIBLE, ...BAD }) },
  inert: { plausible: [...Object.keys(PLAUSIBLE), '1', '64'], any: Object.keys(VALUES) },
};

const isPlain = (value) => value?.constructor === Object || Array.isArray(value);

class Arguments {
  values = [];
  /** What was done to them, for the report. */
  notes = [];

  constructor(random, isInert) {
    this.random = random;
    this.names = isInert ? NAMES.inert : NAMES.reaching;
    this.trap = new Trap(random, () => this.bad());
  }

  bad() {
    const name = this.random.pick(this.names.any);
    this.notes.push(name);
    return VALUES[name](this.trap);
  }

  /** Returns the names, for `fromNames` to use again if the function takes them. */
  guess(arity) {
    const length = this.random.oneIn(2) ? arity : this.random.below(5);
    return Array.from({ length }, () => this.random.pick(this.names.plausible));
  }

  fromNames(names, isSpoiled) {
    this.notes.push(`(${names.join(', ')})`);
    this.values = names.map((name) => VALUES[name](this.trap));
    if (!isSpoiled) return;
    const index = this.random.below(names.length + 1);
    this.notes.push(`argument ${index}:`);
    // A number here has no known meaning, so it is not nudged.
    const isObject = Object(this.values[index]) === this.values[index];
    this.values[index] = isObject ? this.#spoil(this.values[index]) : this.bad();
  }

  fromRecipe(recipe, isAimed) {
    this.notes.push('(valid)');
    const chosen = this.random.below(recipe.length + 1);
    this.values = recipe.map((given, index) => {
      if (given instanceof Kept) return given.value;
      const value = this.#arm(given);
      if (index !== chosen && !this.random.oneIn(6)) return value;
      this.notes.push(`argument ${index}:`);
      // Another type here could shift the arguments, or leave a target to its default.
      if (isAimed && typeof value === 'function') return refuse;
      if (isAimed && value?.constructor === Object) return this.#spoilInside(value);
      return this.#spoil(value);
    });
    if (!isAimed && chosen === recipe.length) this.values.push(this.bad());
  }

  /** An equal of a valid value that is wired to the trap. */
  #arm(value) {
    if (Buffer.isBuffer(value)) return this.trap.bytes(value);
    if (value === Function) return () => this.trap.spring();
    if (Array.isArray(value)) return value.map((item) => this.#arm(item));
    if (!isPlain(value)) {
      if (Object(value) === value) this.trap.victims.push(value);
      return value;
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#arm(item)]));
  }

  #spoil(value) {
    const { random, trap } = this;
    if (random.oneIn(3)) return this.bad();
    if (typeof value === 'number' && random.oneIn(2)) {
      const near = random.pick([-1, 0, value - 1, value + 1, value * 64, 2 ** 31 - 1, 2 ** 32 - 1]);
      this.notes.push(String(near));
      return near;
    }
    if (Object(value) !== value) {
      this.notes.push('trapped');
      return coercing(trap, value);
    }
    if (Buffer.isBuffer(value)) return this.#spoilBytes(value);
    if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) {
      return this.#spoilInside(value);
    }
    this.notes.push('impostor');
    return random.oneIn(2) ? trap.watch(value) : Object.create(value);
  }

  #spoilBytes(bytes) {
    const { random, trap } = this;
    const key = random.pick(['length', 'byteLength', 'byteOffset', 'buffer', 'cut', 'shared']);
    this.notes.push(`false ${key}`);
    if (key === 'cut') return bytes.subarray(0, random.below(bytes.length + 1));
    if (key === 'shared') return Buffer.from(new SharedArrayBuffer(bytes.length)).fill(bytes);
    const lie = key === 'buffer' ? new ArrayBuffer(1) : random.pick([0, 1, 70000]);
    const answer = random.oneIn(2) ? lie : bytes[key];
    return withGetter(bytes, key, () => trap.spring(answer));
  }

  #spoilInside(object) {
    const keys = Object.keys(object).filter((key) => !isTargetOption(key) && !Trap.isCost(key));
    if (keys.length === 0 || this.random.oneIn(2)) {
      this.notes.push('watched');
      return this.trap.watch(object);
    }
    const key = this.random.pick(keys);
    this.notes.push(`.${key}`);
    const value = this.random.oneIn(3) ? object[key] : this.#spoil(object[key]);
    return withGetter(object, key, () => this.trap.spring(value));
  }
}

module.exports = { Arguments };

// Makes the calls of one entry point.

const { Arguments } = require('./arguments.cjs');
const { pickSetting } = require('./settings.cjs');
const { isObject } = require('./surface.cjs');
const { Trap, attempt } = require('./trap.cjs');

const { apply, construct } = Reflect;
// An object gets this many calls, so that later ones meet what earlier ones have left.
const CALLS_FOR_EACH_OBJECT = 3;
const ignore = () => {};

class Caller {
  /** How many calls got past the function's checks. */
  returned = 0;
  #accepted = [];

  /** `announce` is told of each call before it is made, and `dispose` of what it leaves open. */
  constructor(entry, { random, recipe, isInert, isAimed, announce, dispose, settle }) {
    Object.assign(this, { entry, random, recipe, isInert, isAimed, announce, dispose, settle });
  }

  async run(count) {
    // So that an entry point gets the same calls when it is run alone.
    Trap.askedOptions.clear();
    for (let made = 0; made < count; ) {
      const root = await this.entry.make();
      const receiver = attempt(() => this.entry.path.reduce((object, key) => object[key], root));
      const opened = [];
      for (let i = 0; i < CALLS_FOR_EACH_OBJECT && made < count; i++, made++) {
        const recipe = await this.recipe?.(root);
        opened.push(this.#call(made, root, receiver, recipe));
        if (this.random.oneIn(3)) await this.settle();
      }
      for (const each of opened) this.dispose(each);
      await this.settle();
    }
  }

  #call(index, root, properReceiver, recipe) {
    const { entry, random, isAimed } = this;
    const args = new Arguments(random, this.isInert);
    const { trap, notes } = args;
    trap.victims.push(root, properReceiver);
    let guess;
    if (recipe) args.fromRecipe(recipe, isAimed);
    else if (this.#accepted.length > 0 && !random.oneIn(4)) {
      args.fromNames(random.pick(this.#accepted), true);
    } else {
      guess = args.guess(entry.action.length);
      args.fromNames(guess, false);
    }

    let receiver = properReceiver;
    if (!isAimed && random.oneIn(8)) {
      notes.push('wrong receiver:');
      const kind = random.below(3);
      if (kind === 0 || !isObject(receiver)) receiver = args.bad();
      else receiver = kind === 1 ? trap.watch(receiver) : Object.create(receiver);
    }
    const isNew = entry.part === 'value' && /^([A-Z]|itself)/.test(entry.key) && !random.oneIn(8);
    let result;
    const call = () => {
      result = isNew
        ? construct(entry.action, args.values)
        : apply(entry.action, receiver, args.values);
    };
    trap.repeat = call;

    const [setting, within] = isAimed ? [] : pickSetting(trap, this.isInert);
    this.announce(`call ${index}: ${notes.join(' ')} ${setting ?? ''}`);
    try {
      if (within) within(call);
      else call();
      if (!within) this.returned++;
      if (guess && !setting && receiver === properReceiver) this.#accepted.push(guess);
    } catch {}

    // What has started on the pool, or waits in a queue, then loses its input.
    if (random.oneIn(2)) trap.takeMemory();
    if (entry.part === 'get' || result === properReceiver) return undefined;
    attempt(() => result.on('error', ignore));
    return result;
  }
}

module.exports = { Caller };

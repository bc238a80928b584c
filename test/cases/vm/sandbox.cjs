const vm = require('node:vm');

function run(sandbox, ...scripts) {
  vm.createContext(sandbox);
  for (const code of scripts) {
    try {
      console.log(code, '=>', vm.runInContext(code, sandbox));
    } catch (error) {
      console.log(code, 'throws', error.name, error.message);
    }
  }
  console.log(sandbox);
}

run(
  { a: 1 },
  'a++',
  'b = 2',
  'var c = 3, unset',
  'function f() {}',
  'let l = 4',
  'l',
  'this[0] = 5',
);
run({ a: 1, 7: 2 }, 'Object.keys(this)', 'delete a', 'typeof a', '7 in this', 'delete this[7]');
run({}, '"use strict"; nope = 1', '"use strict"; this.yes = 1', '"use strict"; yes = 2', 'absent');
run({}, '"use strict"; nope = () => {}', '"use strict"; var v = 1; function g() {}');
run({}, 'typeof process', 'typeof setTimeout', 'undefined = 1', 'Array = 1', 'Array', 'this + ""');
run({ a: 1 }, 'var a', 'a', 'function a() {}', 'a', 'this[Symbol.for("s")] = 1');
run(
  {},
  'Object.defineProperty(this, "x", { value: 1 }); x = 2; x',
  '"use strict"; x = 3',
  'delete x',
  'Object.defineProperty(this, "g", { get: () => 4, enumerable: true }); g',
  'Object.getOwnPropertyDescriptor(this, "x")',
  'Object.defineProperty(this, "x", { value: 5 })',
);
run(
  Object.create({ inherited: 1 }),
  'inherited',
  '"inherited" in this',
  'Object.hasOwn(this, "inherited")',
);
run(Object.freeze({ a: 1 }), 'a = 2; a', '"use strict"; a = 2', 'b = 1; b');
run(
  {
    get bad() {
      throw new RangeError('get');
    },
    set bad(_) {
      throw new RangeError('set');
    },
    set loud(value) {
      console.log('setter', value);
    },
  },
  'bad = 1',
  'loud = 1',
);
run(new Proxy({ a: 1 }, {}), 'a', 'b = 2', 'typeof Array', 'Object.keys(this)');

const live = vm.createContext();
live.self = live;
live.late = 'late';
console.log(vm.runInContext('[late, self === globalThis]', live), vm.createContext(live) === live);
vm.runInContext('made = 1', live);
delete live.made;
console.log(vm.runInContext('typeof made', live));
console.log(vm.isContext(live), vm.isContext({}), vm.runInContext('Array', live) === Array);
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
console.log(vm.runInContext('var v = 1; Object.freeze(this)', plain) === plain, plain.v);

// Logs many values of one shape.
const [shape, total] = [process.argv[2], Number(process.argv[3])];

class Order {
  constructor(id) {
    this.id = id;
    this.customer = `customer ${id % 97}`;
    this.price = id * 0.25;
    this.note = null;
  }
}

const SHAPES = {
  lines: (id) => console.log(`request ${id} was answered`),
  objects: (id) =>
    console.log({
      id,
      name: `user${id}`,
      active: id % 2 === 0,
      tags: ['a', 'b'],
      at: { x: id / 4 },
    }),
  arrays: (id) => console.log(Array.from({ length: 1 + (id % 12) }, (_, i) => id * i)),
  nested: (id) =>
    console.log('state:', {
      user: { id, roles: ['admin', 'editor'], address: { city: 'Oslo', zip: `${id}` } },
      items: [{ sku: `A-${id}`, count: 2 }, { sku: 'B-7' }],
    }),
  maps: (id) => console.log(new Map(Object.entries({ id, name: `user${id}`, isNew: true }))),
  instances: (id) => console.log(new Order(id)),
  formats: (id) => console.log('%s took %d ms for %s', `job ${id}`, id % 1000, 'someone'),
  values: (id) => console.log('step', id, 'of', total, id % 2 === 0),
};

const log = SHAPES[shape];
for (let id = 0; id < total; id++) log(id);

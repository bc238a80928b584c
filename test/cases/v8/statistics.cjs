const v8 = require('node:v8');

const heap = v8.getHeapStatistics();
console.log(
  Object.keys(heap),
  heap.used_heap_size > 0 && heap.used_heap_size < heap.heap_size_limit,
);
console.log(Object.keys(v8.getHeapCodeStatistics()));
const old = v8.getHeapSpaceStatistics().find((space) => space.space_name === 'old_space');
console.log(
  Object.keys(old),
  v8.isStringOneByteRepresentation('é'),
  v8.startupSnapshot.isBuildingSnapshot() || false,
);

// Moves chunks through web streams.
const [way, total] = [process.argv[2], Number(process.argv[3])];
const chunk = new Uint8Array(1024);
let left = total;
let received = 0;

const source = new ReadableStream({
  pull: (controller) => (left-- > 0 ? controller.enqueue(chunk) : controller.close()),
});

function count({ length }) {
  received += length;
}

const WAYS = {
  async iterate() {
    for await (const data of source) count(data);
  },
  pipe: () => source.pipeTo(new WritableStream({ write: count })),
  transform: () =>
    source.pipeThrough(new TransformStream()).pipeTo(new WritableStream({ write: count })),
};

WAYS[way]().then(() => console.log(received));

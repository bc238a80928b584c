// Runs each scenario by itself, and prints its events between marks for the first few ticks.
module.exports = async function run(scenarios) {
  for (const [name, scenario] of Object.entries(scenarios)) {
    const seen = [];
    const log = (...parts) => seen.push(parts.map((part) => String(part?.code ?? part)).join(':'));
    const watch = (label, stream) => {
      for (const event of ['drain', 'finish', 'end', 'error', 'close']) {
        stream.on(event, (...args) => log(label, event, ...args));
      }
      return stream;
    };
    const mark = (tick) => {
      log(`T${tick}`);
      if (tick < 3) process.nextTick(mark, tick + 1);
    };
    setImmediate(() => {
      process.nextTick(mark, 0);
      scenario(log, watch);
    });
    for (let turn = 0; turn < 12; turn++) await new Promise(setImmediate);
    console.log(`${name}: ${seen.join(' ')}`);
  }
};

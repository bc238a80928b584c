// A drain goes on until no tick is left, so a tick's own tick still beats a timer set before it.
function onTick() {
  console.log('wrap-nextTick');
  process.nextTick(console.log, 'inner-nextTick');
}

function onTimeout() {
  console.log('wrap-timeout');
  setTimeout(console.log, 0, 'inner-timeout');
  process.nextTick(onTick);
}

setTimeout(onTimeout, 0);

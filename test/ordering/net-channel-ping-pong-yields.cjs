const { port1, port2 } = new MessageChannel();
let timerRan = false;
let messages = 0;
port1.onmessage = () => {
  if (++messages === 1) {
    setTimeout(() => {
      timerRan = true;
    }, 1);
    spin(5);
  }
  if (!timerRan && messages < 20000) return port2.postMessage(0);
  console.log(timerRan ? 'timer got a turn' : 'timer starved');
  port1.close();
};
port2.postMessage(0);

function spin(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until);
}

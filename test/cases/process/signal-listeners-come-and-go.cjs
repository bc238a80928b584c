const { spawnSync } = require('node:child_process');

const run = (code) => {
  const { status, signal, stdout } = spawnSync(process.execPath, ['-e', code]);
  console.log(status, signal, `${stdout}`.trim());
};
const SEND = 'process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 200);';
run('process.on("SIGTERM", console.log)');
run(SEND);
run(`process.on("SIGTERM", console.log); ${SEND}`);
run(`process.on("SIGTERM", console.log).off("SIGTERM", console.log); ${SEND}`);
run(`process.on("SIGTERM", console.log).removeAllListeners("SIGTERM"); ${SEND}`);
run(`process.on("SIGTERM", Date).on("SIGTERM", console.log).off("SIGTERM", Date); ${SEND}`);
run(`process.once("SIGTERM", () => { console.log("once"); ${SEND} }); ${SEND}`);
run('process.on("exit", () => console.log("exit")); process.execve("/bin/echo", ["echo", "new"])');

const fs = require('node:fs');

console.log(process.argv[0] === process.execPath, process.argv[1] === __filename);
console.log(process.version === `v${process.versions.node}`, process.release.name);
console.log(fs.readlinkSync('/proc/self') === `${process.pid}`, process.ppid > 0);
process.title = 'short';
console.log(process.title, fs.readFileSync('/proc/self/comm', 'utf8'));
process.umask('027');
console.log(process.umask(), process.umask(0o22), process.umask());
console.log(process.getgroups().includes(process.getegid()));

const positive = (usage) => Object.keys(usage).filter((name) => usage[name] > 0);
console.log(Object.keys(process.memoryUsage()), process.memoryUsage.rss() > 1e6);
console.log(Object.keys(process.resourceUsage()), positive(process.resourceUsage()).length > 1);
console.log(Object.keys(process.cpuUsage(process.cpuUsage())));

const [seconds, nanoseconds] = process.hrtime();
const [whole, part] = process.hrtime([seconds - 2, 999_999_999]);
console.log(whole >= 1 && part >= 0 && part < 1e9);
console.log(process.hrtime.bigint() >= BigInt(seconds) * 10n ** 9n + BigInt(nanoseconds));

const waiting = () => process.getActiveResourcesInfo().filter((name) => name !== 'PipeWrap');
const timer = setTimeout(() => {}, 1e6);
setImmediate(() => {});
fs.stat(__filename, () => {});
console.log(waiting());
process.unref(timer);
console.log(waiting());

const kept = {};
process.finalization.register(kept, (target, event) => console.log(event, target === kept));
process.finalization.registerBeforeExit(timer, () => console.log('never'));
process.finalization.unregister(timer);

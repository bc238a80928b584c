const { readFileSync } = require('node:fs');
const os = require('node:os');
const { show, table } = require('../buffer/probe.cjs');

const kernel = (name) => readFileSync(`/proc/sys/kernel/${name}`, 'utf8').trim();
const loopback = () =>
  Object.values(os.networkInterfaces())
    .flat()
    .filter(({ address }) => address === '127.0.0.1');

show(
  () => Object.keys(os).sort(),
  () => [
    os.EOL,
    os.devNull,
    os.endianness(),
    os.type(),
    `${os.platform}`,
    os.arch() === process.arch,
  ],
  () => [os.hostname() === kernel('hostname'), os.release() === kernel('osrelease')],
  () => [os.totalmem() > os.freemem(), os.uptime() > 0, os.loadavg().length],
  () => [
    os.availableParallelism() >= 1,
    Object.keys(os.cpus()[0]),
    Object.keys(os.cpus()[0].times),
  ],
  () =>
    loopback().every(
      ({ cidr, family, internal }) => `${cidr} ${family} ${internal}` === '127.0.0.1/8 IPv4 true',
    ),
  () => Object.assign(process.env, { HOME: '/home/é' }) && os.homedir(),
  () => [os.setPriority(os.constants.priority.PRIORITY_LOW), os.getPriority()],
  () => os.setPriority(20),
  () => os.getPriority(2 ** 31 - 1),
);
table(['/a/', '/', 'b'], (folder) => Object.assign(process.env, { TMPDIR: folder }) && os.tmpdir());

// Loaded before the command. At the call that FAULT_AT counts to, among those that change the disk, the process is
// killed (FAULT=kill) or the disk fills up for good (FAULT=full). A write is cut off halfway.
const fs = require('node:fs');

const real = { ...fs };
let callsLeft = Number(process.env.FAULT_AT);

function fail() {
  if (process.env.FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
  throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
}

const halfOf = (data) => data.slice(0, data.length >> 1);
const halves = {
  writevSync: (file, pieces) => real.writeSync(file, halfOf(Buffer.concat(pieces))),
  writeFileSync: (file, data, options) => real.writeFileSync(file, halfOf(data), options),
};
const needingSpace = ['writevSync', 'writeFileSync', 'mkdirSync', 'renameSync'];

for (const name of process.env.FAULT === 'kill' ? [...needingSpace, 'unlinkSync', 'rmSync'] : needingSpace) {
  fs[name] = (...args) => {
    if (--callsLeft > 0) return real[name](...args);
    halves[name]?.(...args);
    fail();
  };
}
require('node:module').syncBuiltinESMExports();

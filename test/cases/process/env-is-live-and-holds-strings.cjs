const { execSync } = require('node:child_process');
const attempt = require('./attempt.cjs');

const { env } = process;
const ours = () => Object.entries(env).filter(([name]) => /^(CASE_|42$)/.test(name));
Object.assign(env, { CASE_A: 1, CASE_B: undefined, CASE_C: null, CASE_D: ['中', 2], CASE_E: '' });
env[42] = true;
console.log(env[42], '42' in env, delete env[42], env[42]);
console.log(ours());
console.log(execSync('echo "$CASE_A $CASE_D"', { encoding: 'utf8' }));
console.log(delete env.CASE_A, delete env.CASE_A, 'CASE_A' in env, Object.hasOwn(env, 'CASE_E'));
console.log(Object.getOwnPropertyDescriptor(env, 'CASE_B'));
console.log(structuredClone(env).CASE_D, JSON.parse(JSON.stringify(env)).CASE_C, { ...env }.CASE_E);
console.log(require('node:util').inspect(env).includes("\n  CASE_C: 'null'"), `${env}`);

const full = { configurable: true, enumerable: true, writable: true };
attempt(() => Reflect.set(env, Symbol('name'), 1));
attempt(() => Reflect.set(env, 'CASE_F', Symbol('value')));
attempt(() => env[Symbol('name')]);
attempt(() => Object.assign(env, { '': 1, 'CASE=': 1 })['CASE=']);
attempt(() => Object.defineProperty(env, 'CASE_F', { value: 1 }));
attempt(() => Object.defineProperty(env, 'CASE_F', { get() {} }));
attempt(() => Object.defineProperty(env, 'CASE_F', { ...full, value: 1 }).CASE_F);

for (const zone of ['Asia/Tokyo', 'America/New_York']) {
  env.TZ = zone;
  console.log(new Date(0).getHours());
}

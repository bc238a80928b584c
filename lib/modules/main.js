import { launch } from 'gyre:boot/launch';
import { requireBuiltin } from 'gyre:modules/builtin_modules';
import { readSource } from 'gyre:native/builtins';

export function runMain() {
  const code = launch.code ?? readSource(launch.script).replace(/^#!/, '//');
  const run = (0, eval)(
    `(function (require, __filename) {${code}\n})//# sourceURL=${launch.script}`,
  );
  run(requireBuiltin, launch.script);
}

const { getColorDepth, hasColors } = require('node:tty').WriteStream.prototype;

for (const env of [
  {},
  ...['dumb', 'vt100', 'xterm', 'xterm-256color', 'xterm-kitty', 'st'].map((TERM) => ({ TERM })),
  ...['', '0', '1', '2', '3', 'x'].map((FORCE_COLOR) => ({ FORCE_COLOR })),
  { TERM: 'xterm', NO_COLOR: '1' },
  { TERM: 'xterm', NO_COLOR: '' },
  { TERM: 'xterm', CI: '1' },
  { CI: '1', GITHUB_ACTIONS: '1' },
  { CI: '1', GITLAB_CI: '1' },
  { TMUX: '1' },
  { COLORTERM: 'truecolor' },
  { TEAMCITY_VERSION: '9.0.5' },
  { TEAMCITY_VERSION: '2020.1' },
  { TERM_PROGRAM: 'iTerm.app', TERM_PROGRAM_VERSION: '3.0' },
]) {
  console.log(env, getColorDepth(env), hasColors(env), hasColors(256, env));
}

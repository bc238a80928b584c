const show = require('./fixtures/show.cjs');

show('marks.mjs');
show('--test', 'marks.mjs', 'typed.mts');
show('--test', '--test-name-pattern=outer', '--test-skip-pattern=left', 'marks.mjs');
show('--test', '--test-isolation=none', '--test-reporter=dot', 'typed.mts');

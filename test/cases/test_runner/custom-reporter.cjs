const show = require('./fixtures/show.cjs');

show('--test-reporter=./events.mjs', '--test-force-exit', 'marks.mjs');

const show = require('./fixtures/show.cjs');

show('--test-reporter=tap', 'failures.cjs');
show('--test', 'failures.cjs', 'exits.cjs');

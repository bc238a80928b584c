const show = require('./fixtures/show.cjs');

show('--experimental-test-module-mocks', 'module_mocks.mjs');

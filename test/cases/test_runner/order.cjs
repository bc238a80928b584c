const show = require('./fixtures/show.cjs');

show('hooks.cjs');

import assert from 'gyre:node/assert';

export default assert.strict;

import path from 'gyre:node/path';

export default path;

import { loadBuiltin } from 'gyre:boot/loader';
import { defineLazy } from 'gyre:internal/properties';
import { makeFlavor } from 'gyre:path/flavor';
import * as posix from 'gyre:path/posix';

const path = makeFlavor(posix, '/');
path.posix = path;
defineLazy(path, 'win32', () => loadBuiltin('gyre:node/path/win32').default);

export default path;

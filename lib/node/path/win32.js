import posix from 'gyre:node/path';
import { makeFlavor } from 'gyre:path/flavor';
import * as win32 from 'gyre:path/win32';

const path = makeFlavor(win32, '\\');
path.win32 = path;
path.posix = posix;

export default path;

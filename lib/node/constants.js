import { constants as crypto } from 'gyre:crypto/constants';
import fs from 'gyre:node/fs';
import { dlopen, errno, priority, signals } from 'gyre:os/constants';

export default Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...fs.constants,
  ...crypto,
});

// Standard output and standard error, for a console that has not needed their streams.

import { writeText } from 'gyre:native/stdio';
import { exit } from 'gyre:process/exit';

/**
 * Returns once the kernel has the text. If the reader has gone, the process ends quietly.
 * @param {1 | 2} fd
 * @param {string} text
 */
export function writeOutput(fd, text) {
  try {
    writeText(fd, text);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EPIPE') throw error;
    exit();
  }
}

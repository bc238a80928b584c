import { errnoError } from 'gyre:internal/errno';
import { withOptionalNew } from 'gyre:internal/optional_new';
import { openTerminal, setRawMode } from 'gyre:native/stream';
import { StreamHandle } from 'gyre:net/handle';
import { Socket } from 'gyre:net/socket';
import { guardTerminal } from 'gyre:process/signals';
import { initFailure, requireDevice } from 'gyre:tty/descriptor';

export class ReadStream extends Socket {
  isRaw = false;
  isTTY = true;

  /**
   * @param {unknown} fd
   * @param {object} [options]
   */
  constructor(fd, options) {
    requireDevice(fd);
    const id = openTerminal(fd);
    if (id < 0) throw initFailure(id);
    // Reading ahead would take keys that are meant for the next program.
    super({
      readableHighWaterMark: 0,
      manualStart: true,
      ...options,
      handle: new StreamHandle(id),
    });
  }

  /** @param {unknown} mode */
  setRawMode(mode) {
    const isRaw = Boolean(mode);
    if (isRaw) guardTerminal();
    const status = this._handle === null ? 0 : setRawMode(this._handle.id, isRaw);
    if (status < 0) this.emit('error', errnoError(status, 'setRawMode'));
    else this.isRaw = isRaw;
    return this;
  }
}

export const PublicReadStream = withOptionalNew(ReadStream);

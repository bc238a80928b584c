import { PublicSocket, Socket } from 'gyre:dgram/socket';

export default {
  /**
   * @param {unknown} typeOrOptions
   * @param {unknown} [onMessage]
   */
  createSocket: (typeOrOptions, onMessage) => new Socket(typeOrOptions, onMessage),
  Socket: PublicSocket,
};

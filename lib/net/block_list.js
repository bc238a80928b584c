import { notImplemented } from 'gyre:internal/errors';

export class BlockList {
  constructor() {
    throw notImplemented('net.BlockList');
  }

  check() {
    throw notImplemented('net.BlockList');
  }
}

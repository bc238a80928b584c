import { thread } from 'gyre:boot/launch';
import { notImplemented } from 'gyre:internal/errors';
import { defineLazyExports } from 'gyre:internal/properties';
import { getEnvironmentData, SHARE_ENV, self, setEnvironmentData } from 'gyre:worker/self';

/** @param {string} name */
const missing = (name) => () => {
  throw notImplemented(`worker_threads.${name}`);
};

const workerThreads = {
  isInternalThread: false,
  isMainThread: thread.id === 0,
  threadId: thread.id,
  threadName: self.threadName,
  parentPort: self.parentPort,
  workerData: self.workerData,
  resourceLimits: self.resourceLimits,
  SHARE_ENV,
  getEnvironmentData,
  setEnvironmentData,
  moveMessagePortToContext: missing('moveMessagePortToContext'),
  postMessageToThread: missing('postMessageToThread'),
  locks: { query: missing('locks.query'), request: missing('locks.request') },
};

// Many packages import this only to ask which thread they are on.
defineLazyExports(workerThreads, {
  'gyre:messaging/broadcast': ['BroadcastChannel'],
  'gyre:messaging/clone': ['isMarkedAsUntransferable', 'markAsUncloneable', 'markAsUntransferable'],
  'gyre:messaging/port': ['MessageChannel', 'MessagePort', 'receiveMessageOnPort'],
  'gyre:worker/worker': ['Worker'],
});

export default workerThreads;

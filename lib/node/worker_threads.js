import { thread } from 'gyre:boot/launch';
import { missingFunctions } from 'gyre:internal/errors';
import { defineLazyExports } from 'gyre:internal/properties';
import { getEnvironmentData, SHARE_ENV, self, setEnvironmentData } from 'gyre:worker/self';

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
  ...missingFunctions('worker_threads', ['moveMessagePortToContext', 'postMessageToThread']),
  locks: missingFunctions('worker_threads.locks', ['query', 'request']),
};

// Many packages import this only to ask which thread they are on.
defineLazyExports(workerThreads, {
  'gyre:messaging/broadcast': ['BroadcastChannel'],
  'gyre:messaging/clone': ['isMarkedAsUntransferable', 'markAsUncloneable', 'markAsUntransferable'],
  'gyre:messaging/port': ['MessageChannel', 'MessagePort', 'receiveMessageOnPort'],
  'gyre:worker/worker': ['Worker'],
});

export default workerThreads;

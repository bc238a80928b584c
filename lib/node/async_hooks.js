import {
  AsyncResource,
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
} from 'gyre:async_hooks/resource';
import { AsyncLocalStorage } from 'gyre:async_hooks/storage';
import { codedError, notImplemented } from 'gyre:internal/errors';

/** Packages make a hook at load and enable it only on request, so only that throws. */
class AsyncHook {
  enable() {
    throw notImplemented('async_hooks.createHook().enable');
  }

  disable() {
    return this;
  }
}

/** @param {Record<string, unknown>} callbacks */
function createHook(callbacks) {
  for (const name of ['init', 'before', 'after', 'destroy', 'promiseResolve']) {
    if (callbacks[name] !== undefined && typeof callbacks[name] !== 'function') {
      throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
    }
  }
  return new AsyncHook();
}

export default {
  AsyncLocalStorage,
  createHook,
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};

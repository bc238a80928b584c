import {
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
} from 'gyre:async_hooks/execution';
import { AsyncResource } from 'gyre:async_hooks/resource';
import { AsyncLocalStorage } from 'gyre:async_hooks/storage';
import { loadBuiltin } from 'gyre:boot/loader';

export default {
  AsyncLocalStorage,
  createHook: (/** @type {unknown} */ options) =>
    loadBuiltin('gyre:async_hooks/hook').createHook(options),
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};

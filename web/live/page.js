// Opens the Live page. It connects first, so that samples gather while the rest of the page's code arrives.
import { get } from '../core/api.js';
import { Watch } from './watch.js';

/** @type {import('../core/router.js').Mount} */
export async function mount(root, { params, arrival, signal }) {
  const watch = new Watch({ params, arrival, signal });
  const [device, { LiveView }] = await Promise.all([get('/device', {}, signal), import('./view.js')]);
  signal.throwIfAborted();
  const view = new LiveView(device, watch, params, signal);
  root.replaceChildren(...view.content);
  return (changed, how) => view.applyParams(changed, how);
}

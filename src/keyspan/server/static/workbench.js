// What the views share: the project's status, messages, and one queue of actions.

import { get } from "./api.js";
import { byId } from "./dom.js";

export const project = {};
export const events = new EventTarget();
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

let queue = Promise.resolve();
let waiting = 0;
let failures = 0;
let fading;

export const isBusy = () => waiting > 0;

export function say(message, isError = false) {
  const box = byId("message");
  box.textContent = message;
  box.className = isError ? "error" : "";
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => (box.textContent = ""), 4000);
}

/** Run after the earlier actions. Keys typed ahead of a failure were meant for another screen. */
export function act(action) {
  const failuresBefore = failures;
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      if (failures === failuresBefore) await action();
    } catch (error) {
      say(error.message, true);
      failures++;
    }
    document.body.ariaBusy = String(--waiting > 0);
  });
}

export const queued = (action) => (...given) => act(() => action(...given));

/** Make a change. If another tab came first, `reload` shows what it did. */
export async function change(request, reload) {
  try {
    const answer = await request();
    if (byId("message").className) say("");
    await refresh();
    return answer;
  } catch (error) {
    if ([404, 409].includes(error.status)) await refresh().then(reload);
    throw error;
  }
}

export async function refresh() {
  const status = await get("api/status");
  if (JSON.stringify(status) === JSON.stringify(project)) return;
  Object.assign(project, status);
  announce("status");
}

export const typeClass = (type) =>
  project.types.includes(type) ? `type-${project.types.indexOf(type) % 6}` : "";

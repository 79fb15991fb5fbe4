// Edits, the one queue that saves changes in order, and this tab's undo and redo.

import { send } from "../api.js";
import { current, enlist, noteChange, refresh, reload, touch, unlist } from "./loading.js";
import { go, move } from "./route.js";
import { say, state, update } from "./store.js";

const DEPTH = 200;
const RETRY_MILLISECONDS = 1500;
let isSending = false;

export const newAction = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
export const remember = (entry) => update({ undo: [...state.undo.slice(-DEPTH), entry], redo: [] });

function setDraft(key, draft) {
  const { [key]: _, ...others } = state.drafts;
  state.drafts = draft ? { ...others, [key]: draft } : others;
}

/** Change an item's draft, or drop it. Typing in one `field` is one step to undo. */
export function edit(key, draft, field = undefined) {
  const last = state.undo.at(-1);
  const goesOn = field && last?.key === key && last.field === field;
  const entry = goesOn ? state.undo.pop() : { key, field, draft: state.drafts[key] ?? null };
  setDraft(key, draft);
  remember(entry);
}

export function showItem(key) {
  const [view, id] = key.split("/");
  if (id === undefined) return update({ dialog: key });
  if (view === state.route.view) move({ at: Number(id) });
  else go(view, { ...state.places[view], at: Number(id) });
}

/** Save a change. `expected` is what the item looks like meanwhile; a refusal brings its draft back. */
export function save({ key, summary, method = "PUT", path, body, expected, reloads, opens }) {
  const [action, item] = [newAction(), state.items[key]];
  const draft = state.drafts[key];
  if (item) Object.assign(touch(item), expected);
  setDraft(key, null);
  const isOwnDraft = (entry) => entry.key === key && !entry.action;
  state.undo = state.undo.filter((entry) => !isOwnDraft(entry));
  state.queue = [...state.queue, { action, key, method, path, body, draft, reloads, opens }];
  remember({ action, key, summary, reloads, opens });
  sendQueue();
}

export async function sendQueue() {
  if (isSending) return;
  isSending = true;
  while (state.queue.length) {
    const [next] = state.queue;
    try {
      const answer = await send(next.method, next.path, { ...next.body, action: next.action });
      confirmed(next, answer);
      if (next.opens && !answer.changed[0]?.is_gone) await open(answer.id ?? answer.changed[0].id);
    } catch (error) {
      if ([0, 503].includes(error.status)) {
        update({ offline: error.message });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
        continue;
      }
      refused(next, error);
    }
    // The status comes first, so that the page is never idle and out of date.
    if (state.queue.length === 1) await refresh().catch(() => {});
    if (state.items[next.key]) touch(state.items[next.key]).revision = undefined;
    if (next.reloads || next.body.without?.length) reload(); // the spellings are terms now
    noteChange();
    update({ queue: state.queue.slice(1), offline: "" });
  }
  isSending = false;
}

/** What this tab saw before its own change, it has also seen after it. */
function confirmed(sent, { changed }) {
  for (const { kind, id, was, version, is_gone: isGone } of changed) {
    const key = { term: `terms/${id}`, review: `documents/${id}`, settings: "types" }[kind];
    const later = state.queue.slice(1).filter((one) => one.key === key);
    const drafts = [...state.undo, ...state.redo, ...later].filter((one) => one.key === key);
    const holders = [
      state.drafts[key],
      ...later.map((one) => one.body),
      ...drafts.map((one) => one.draft),
    ];
    for (const one of holders) if (one?.version === was) one.version = version;
    const item = state.items[key];
    if (item?.seen === was) Object.assign(touch(item), { seen: version, version });
    if (kind === "term" && isGone) (setDraft(key, null), unlist(id));
  }
  if (!changed.length) forget(sent.action);
  if (sent.key === "types" && state.dialog === "types" && !state.drafts.types) state.dialog = null;
}

/** Open a term that was added, unless the user has gone on to other work. */
async function open(id) {
  await enlist(id).catch(() => {});
  const isBusy = state.queue.length > 1 || document.activeElement.matches("section input");
  if (state.route.view === "terms" && !isBusy) move({ at: id }, true);
}

function refused({ action, key, draft }, error) {
  forget(action);
  if (draft && !state.drafts[key]) edit(key, draft);
  say(`${error.message}${draft ? " Your edits are kept." : ""}`, true);
}

function forget(action) {
  for (const stack of ["undo", "redo"])
    state[stack] = state[stack].filter((one) => one.action !== action);
}

/** What Undo takes next: an unsaved edit of the open item comes before anything else. */
export function nextUndo() {
  const key = current()?.key;
  const own = state.drafts[key] && state.undo.findLast((one) => one.key === key && !one.action);
  return own || state.undo.at(-1);
}

export const describe = (entry) => entry.summary ?? "an unsaved edit";

function reverse(entry, from, to, verb) {
  if (!entry) return say(`There is nothing to ${from}.`);
  const { key, reloads, opens } = entry;
  let opposite = { key, draft: state.drafts[key] ?? null };
  if (entry.action) {
    opposite = { ...entry, action: newAction() };
    const body = { of: entry.action };
    const change = {
      action: opposite.action,
      key,
      method: "POST",
      path: "api/reverse",
      body,
      reloads,
      opens,
    };
    state.queue = [...state.queue, change];
    if (state.items[key]) state.items[key].revision = undefined;
  } else setDraft(key, entry.draft);
  update({ [from]: state[from].filter((one) => one !== entry), [to]: [...state[to], opposite] });
  if (key && (key.includes("/") || !entry.action)) showItem(key);
  say(`${verb}: ${describe(entry)}`);
  sendQueue();
}

export const undo = () => reverse(nextUndo(), "undo", "redo", "Undone");
export const redo = () => reverse(state.redo.at(-1), "redo", "undo", "Redone");

/** The open item, if a key may change it. A key must never decide what the user has not seen. */
export function changeable() {
  const item = current();
  const isReversing = state.queue.some((one) => one.key === item?.key && one.body.of);
  if (!item || isReversing) return say("Nothing is open yet, so that did nothing.");
  return item.gone ? say(item.gone, true) : item;
}

export const isStale = (item) => item.seen !== item.version;

/** The user has read what another tab did, and may now replace it. */
export function acknowledge() {
  const item = current();
  if (!item) return;
  item.seen = item.version;
  const draft = state.drafts[item.key];
  if (draft) draft.version = item.version;
  // If both tabs wrote a note, both are kept.
  if (draft?.notes && item.notes !== draft.earlierNotes && !draft.notes.includes(item.notes))
    draft.notes = `${item.notes} / ${draft.notes}`;
  say("");
}

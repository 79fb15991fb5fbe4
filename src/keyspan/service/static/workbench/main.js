// The frame of the workbench: its header, its dialogs and the keyboard.

import { get } from "../api.js";
import { render } from "../vendor/preact.js";
import { acknowledge, describe, nextUndo, redo, sendQueue, showItem, undo } from "./actions.js";
import * as documents from "./documents.js";
import * as files from "./files.js";
import { Help } from "./help.js";
import { loadWhatIsMissing, refresh, step } from "./loading.js";
import * as overview from "./overview.js";
import { counted, html, kbd } from "./parts.js";
import { go, readRoute, VIEWS } from "./route.js";
import { keep, say, state, subscribe, update } from "./store.js";
import * as terms from "./terms.js";
import { Types } from "./types.js";

const MODULES = { terms, documents, overview, files };
const TABS = { t: "terms", d: "documents", o: "overview", i: "files" };
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowRight: "l", ArrowLeft: "h" };
const TEXT_FIELD = "input:not([type=checkbox], [type=file])";
const POLL_MILLISECONDS = 2000;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const find = (selector) => document.querySelector(selector);

function Saving() {
  const [drafts, waiting] = [Object.keys(state.drafts), state.queue.length];
  if (state.offline)
    return html`<b id="saving" class="error">${state.offline}${waiting > 0 && ` ${counted(waiting, "change")} will be saved then.`}</b>`;
  if (drafts.length) {
    const next =
      drafts[(drafts.indexOf(`${state.route.view}/${state.route.at}`) + 1) % drafts.length];
    return html`<button id="saving" class="unsaved" onClick=${() => showItem(next)}>${drafts.length} not saved</button>`;
  }
  return html`<span id="saving" class="faint">${waiting ? "Saving…" : "Saved"}</span>`;
}

function Page() {
  const { status, route, message, dialog } = state;
  const [toUndo, toRedo] = [nextUndo(), state.redo.at(-1)];
  return html`
    <header>
      <h1 class="name">${status.name}</h1>
      <nav>${Object.entries(VIEWS).map(([view, name]) => html`<button aria-current=${view === route.view ? "page" : null} onClick=${() => go(view)}>${name}</button>`)}</nav>
      <label class="coverage">
        <span>Tagged: <b id="tagged-words">${percent(status.coverage.words)}</b> of words, <b>${percent(status.coverage.documents)}</b> of documents</span>
        <progress value=${status.coverage.words}></progress>
      </label>
      <button id="show-help" onClick=${() => update({ dialog: "help" })}>${kbd("?")}Keys</button>
      <div class="wrap changes">
        <button id="undo" disabled=${!toUndo} onClick=${undo}>${kbd("u")}Undo${toUndo && `: ${describe(toUndo)}`}</button>
        ${toRedo && html`<button id="redo" onClick=${redo}>${kbd("U")}Redo: ${describe(toRedo)}</button>`}
        <b id="working" role="status">${state.working.map((name) => `${name}… `)}</b>
        <${Saving} />
      </div>
    </header>
    ${state.lostField && html`<p id="lost-field" class="notice" role="alert">The field is not there, so keys do nothing. Press ${kbd("Esc")} to go on.</p>`}
    <${MODULES[route.view].View} />
    <dialog onClose=${() => state.dialog && !find("dialog").open && update({ dialog: null })}>${dialog && html`<${dialog === "types" ? Types : Help} />`}</dialog>
    <div id="message" role="status" class=${message?.isError ? "error" : ""} onClick=${() => say("")}>${message?.lines.map((line) => html`<div>${line}</div>`)}</div>`;
}

let shown = {};

/** At once, so that the next key finds the page that the state describes. */
function draw() {
  if (!state.status) return;
  const field = document.activeElement.closest(TEXT_FIELD);
  render(html`<${Page} />`, document.body);
  document.title = `${state.status.name} · keyspan`;
  const dialog = find("dialog");
  if (dialog.open !== Boolean(state.dialog)) state.dialog ? dialog.showModal() : dialog.close();
  const now = { row: find(".rows > [aria-selected=true]"), chip: find("#chips .cursor") };
  if (now.row && now.row !== shown.row) {
    scrollTo(0, 0); // on a narrow screen the page itself scrolls
    scrollInside(now.row);
  }
  if (now.chip && now.chip !== shown.chip) scrollInside(now.chip);
  shown = now;
  const isByTheUser = window.event instanceof UIEvent || window.event?.type === "submit";
  if (field && field !== document.activeElement && !isByTheUser) update({ lostField: true });
}

// Not scrollIntoView, which would move the page too, and leave no rows to look ahead at.
function scrollInside({ offsetTop, offsetHeight, parentElement: box }) {
  const margin = Math.min(3 * offsetHeight, (box.clientHeight - offsetHeight) / 2);
  const least = offsetTop + offsetHeight + margin - box.clientHeight;
  box.scrollTop = Math.min(Math.max(box.scrollTop, least), offsetTop - margin);
}

/** A key that is held down repeats only what changes nothing. */
function command(name, isRepeat) {
  const { keys = {}, moves, fields = {} } = MODULES[state.route.view];
  const steps = moves ? { j: () => step(1), k: () => step(-1), ...moves } : {};
  if (name in steps) return steps[name];
  const focus = (field) => () => (field?.focus(), field?.select?.());
  const type = (field) => (field ? focus(field) : () => update({ lostField: true }));
  const run = {
    "/": focus(find("main .search")),
    f: focus(find("main select")),
    e: () => update({ dialog: "types" }),
    "?": () => update({ dialog: "help" }),
    u: undo,
    U: redo,
    c: acknowledge,
    ...(name in TABS && { [name]: () => go(TABS[name]) }),
    ...(name in fields && { [name]: type(document.getElementById(fields[name])) }),
    ...(/^[1-9]$/.test(name) && keys.digit && { [name]: () => keys.digit(name - 1) }),
    ...keys,
  }[name];
  return run && isRepeat ? () => {} : run;
}

function onKey(event) {
  const { target, key: name } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || state.dialog) return;
  if (state.lostField && !target.matches(TEXT_FIELD) && name !== "Tab") {
    event.preventDefault();
    return ["Enter", "Escape"].includes(name) && update({ lostField: false });
  }
  const leaves = target.matches("select") ? "Enter" : target.matches(".search") && "ArrowDown";
  if (name === "Escape" || name === leaves) {
    event.preventDefault();
    return (say(""), target.blur());
  }
  if (target.matches(`${TEXT_FIELD}, select`)) return;
  if (target.matches("button, input, summary") && ["Enter", " "].includes(name)) {
    return event.repeat && event.preventDefault();
  }
  const run = command(ARROWS[name] ?? name, event.repeat);
  if (!run) return;
  event.preventDefault();
  run();
}

function poll() {
  if (document.hidden || state.queue.length || state.working.length) return;
  refresh().catch((error) => update({ offline: error.message }));
}

while (!state.status) {
  try {
    state.status = await get("api/status");
  } catch (error) {
    render(html`<p class="nothing error">${error.message}</p>`, document.body);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
keep(state.status.project);
subscribe(draw);
subscribe(loadWhatIsMissing);
subscribe(() => {
  document.body.ariaBusy = String(state.loading + state.queue.length + state.working.length > 0);
});
readRoute();
sendQueue();
setInterval(poll, POLL_MILLISECONDS);
addEventListener("popstate", readRoute);
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => {
  if (state.queue.length || Object.keys(state.drafts).length) event.preventDefault();
});
// A clicked control gives the keyboard back, or Enter would press it again.
addEventListener(
  "click",
  ({ target, detail }) => detail && !target.closest("dialog") && target.closest("button")?.blur(),
);
addEventListener("pointerdown", ({ target }) => {
  if (state.lostField) update({ lostField: false });
  if (target.matches("main select"))
    target.addEventListener("change", () => target.blur(), { once: true });
});

// The frame of the workbench: its tabs, its header, undo and the keyboard.

import { send } from "./api.js";
import * as documents from "./documents.js";
import { byId } from "./dom.js";
import * as files from "./files.js";
import * as overview from "./overview.js";
import * as terms from "./terms.js";
import { editTypes } from "./types.js";
import { act, change, events, isBusy, project, queued, refresh, say } from "./workbench.js";

const VIEWS = { terms, documents, overview, files };
const TABS = { t: "terms", d: "documents", o: "overview", i: "files" };
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowRight: "l", ArrowLeft: "h" };
const POLL_MILLISECONDS = 2000;
let current = sessionStorage.getItem("view") ?? "terms";

function turnTo(view) {
  current = view;
  sessionStorage.setItem("view", view);
  for (const name of Object.keys(VIEWS)) {
    byId(name).hidden = name !== view;
    byId(`tab-${name}`).ariaCurrent = name === view ? "page" : null;
  }
}

function go({ view, ...wanted }) {
  turnTo(view);
  act(() => VIEWS[view].show?.(wanted));
}

async function undo() {
  if (!project.undo) return say("There is nothing to undo.");
  const last = project.undo;
  const undone = await change(() => send("POST", "api/undo", { change: last.change }));
  say(`Undone: ${last.summary}`);
  if ("term" in undone) turnTo("terms");
  if ("document" in undone) turnTo("documents");
  await VIEWS[current].show?.({ id: undone.term, number: undone.document, anew: true });
}

function command(name) {
  const { keys = {}, fields = {} } = VIEWS[current];
  const focus = (field) => field && (() => (field.focus(), field.select?.()));
  if (name in TABS) return () => go({ view: TABS[name] });
  if (name in fields) return focus(byId(fields[name]));
  if (name in keys) return queued(keys[name]);
  if (/^[1-9]$/.test(name) && keys.digit) return () => act(() => keys.digit(name - 1));
  return {
    "/": focus(byId(current).querySelector(".search")),
    f: focus(byId(current).querySelector("select")),
    e: editTypes,
    u: queued(undo),
    "?": () => byId("help").showModal(),
  }[name];
}

document.addEventListener("keydown", (event) => {
  const { target, key: name } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog[open]")) return;
  if (name === "Escape" || (name === "Enter" && target.matches("select"))) {
    event.preventDefault();
    return say(""), target.blur();
  }
  if (target.matches("input:not([type=checkbox], [type=file]), select")) return;
  if (target.matches("button, input") && ["Enter", " "].includes(name)) return;
  const run = command(ARROWS[name] ?? name);
  if (!run) return;
  event.preventDefault();
  run();
});

// A clicked control gives the keyboard back, or Enter would press it again.
document.addEventListener("pointerup", ({ target }) => {
  if (!target.closest("dialog")) target.closest("button")?.blur();
});
for (const filter of document.querySelectorAll(".filter")) {
  filter.onpointerdown = () => filter.addEventListener("change", () => filter.blur(), { once: true });
}

events.addEventListener("go", ({ detail }) => go(detail));
events.addEventListener("status", () => {
  const { name, coverage, undo: last } = project;
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  document.title = `${name} · keyspan`;
  byId("project").textContent = name;
  byId("coverage").value = coverage.words;
  byId("tagged-words").textContent = percent(coverage.words);
  byId("tagged-documents").textContent = percent(coverage.documents);
  byId("undo").disabled = !last;
  byId("undo-what").textContent = last ? `: ${last.summary}` : "";
});
for (const view of Object.keys(VIEWS)) byId(`tab-${view}`).onclick = () => go({ view });
byId("undo").onclick = queued(undo);
byId("show-help").onclick = command("?");
byId("message").onclick = () => say("");

act(refresh);
go({ view: current });
setInterval(() => {
  if (!document.hidden && !isBusy()) act(() => refresh().catch(() => {}));
}, POLL_MILLISECONDS);

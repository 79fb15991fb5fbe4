// The view of the ranked terms.

import { get, send } from "./api.js";
import { byId, counted, element, key, nothing, offer, onEnter, rounded, span } from "./dom.js";
import { List } from "./list.js";
import { announce, change, events, project, queued, typeClass } from "./workbench.js";

const STATES = { open: "to decide", accepted: "accepted", rejected: "rejected" };
let term;
let without = new Set();
let variant = -1;

const badge = ({ state, type }) => span(`badge ${state} ${typeClass(type)}`, type ?? STATES[state]);

const list = new List(byId("terms"), {
  async page(query) {
    const { terms, total } = await get("api/terms", query);
    return { rows: terms, total };
  },
  id: (row) => row.id,
  fits: (row, only) =>
    ["", "words", "phrases", row.state, `type:${row.type}`].includes(only),
  draw: (row) => [
    span(`name ${row.state}`, row.name, span("faint", others(row))),
    row.state !== "open" && badge(row),
    span("count", rounded(row.documents)),
  ],
  open,
});

const others = (row) => row.forms.filter((form) => form !== row.name).join(", ");

async function open(row) {
  term = row && (await get(`api/terms/${row.id}`));
  byId("term").hidden = !term;
  if (!term) return;
  list.update(term);
  [without, variant] = [new Set(), -1];
  byId("term-name").value = term.name;
  if (document.activeElement === byId("term-name")) byId("term-name").select();
  byId("term-notes").value = term.notes;
  byId("term-about").replaceChildren(badge(term), ` in ${counted(term.documents, "document")}`);
  drawChoices();
  drawVariants();
}

function drawChoices() {
  const choice = (name, label, state, type = null) =>
    element(
      "button",
      {
        className: typeClass(type),
        ariaPressed: String(state !== "open" && term.state === state && term.type === type),
        onclick: queued(() => decide(state, type)),
      },
      name && key(name),
      label,
    );
  byId("term-choices").replaceChildren(
    ...project.types.map((type, at) => choice(at < 9 && at + 1, type, "accepted", type)),
    choice("0", "No type", "accepted"),
    choice("x", "Reject", "rejected"),
    term.state === "open" ? "" : choice("r", "Reopen", "open"),
  );
}

function drawVariants() {
  const chip = (form, at) =>
    element(
      "button",
      {
        className: `chip ${at === variant ? "cursor" : ""}`,
        ariaPressed: String(!without.has(form)),
        onclick: queued(() => toggle(at)),
      },
      form,
      span("count", rounded(term.counts[at])),
    );
  byId("term-forms").replaceChildren(...term.forms.map(chip));
  const line = ({ before, match, after, form, document: number }) =>
    element(
      "div",
      {
        className: without.has(form) ? "left-out" : "",
        title: "Open this document",
        onclick: () => announce("go", { view: "documents", number }),
      },
      span("before", span("", before)),
      span("after", element("mark", { className: "selected" }, match), after),
    );
  const lines = term.contexts.map(line);
  byId("term-contexts").replaceChildren(...(lines.length ? lines : [nothing("No document has it.")]));
}

function toggle(at) {
  const form = term?.forms[at];
  if (form === undefined) return;
  if (!without.delete(form)) without.add(form);
  variant = at;
  drawVariants();
}

function walk(step) {
  if (!term) return;
  variant = (Math.max(variant + step, -1) + term.forms.length) % term.forms.length;
  drawVariants();
}

async function decide(state, type = null) {
  if (!term) return;
  const [name, notes] = [byId("term-name").value, byId("term-notes").value];
  const decision = { version: term.version, state, type, name, notes, without: [...without] };
  const request = () => send("PUT", `api/terms/${term.id}`, decision);
  list.update(await change(request, () => show()));
  await list.move(state === "open" ? 0 : 1);
}

async function add() {
  const input = byId("term-new");
  const row = await change(() => send("POST", "api/terms", { phrase: input.value }));
  input.value = "";
  input.blur();
  await list.reveal(row);
}

events.addEventListener("status", () => {
  const { terms, types } = project;
  const state = (name, label) => [name, `${label} (${rounded(terms[name] ?? 0)})`];
  offer(list.filter, [
    state("open", "To decide"),
    state("accepted", "Accepted"),
    state("rejected", "Rejected"),
    ["", "All"],
    ["words", "Single words"],
    ["phrases", "Phrases"],
    ...types.map((type) => [`type:${type}`, type]),
  ]);
  if (term) drawChoices();
});
onEnter(byId("term-new"), queued(add));
for (const id of ["term-name", "term-notes"]) onEnter(byId(id), () => byId(id).blur());

export async function show({ id } = {}) {
  if (id === undefined) return list.reload(list.current);
  try {
    await list.reveal(await get(`api/terms/${id}`));
  } catch (error) {
    if (error.status !== 404) throw error;
    await list.reload();
  }
}

export const fields = { n: "term-name", m: "term-notes", a: "term-new" };
export const keys = {
  j: () => list.move(1),
  k: () => list.move(-1),
  l: () => walk(1),
  h: () => walk(-1),
  " ": () => toggle(variant),
  Enter: () => decide("accepted", term?.type),
  x: () => decide("rejected"),
  r: () => decide("open"),
  0: () => decide("accepted"),
  digit: (at) => project.types[at] && decide("accepted", project.types[at]),
};

// The view of the ranked terms.

import { changeable, edit, isStale, save } from "./actions.js";
import { current, step } from "./loading.js";
import {
  Chip,
  counted,
  Field,
  html,
  kbd,
  List,
  nothing,
  Notices,
  number,
  once,
  setField,
  turnPage,
  typeClass,
  walk,
} from "./parts.js";
import { go } from "./route.js";
import { say, state, update } from "./store.js";

const STATES = { open: "to decide", accepted: "accepted", rejected: "rejected" };
const MARKS = { denied: "weak denied", hidden: "weak" };
const VERBS = { open: "Reopen", accepted: "Accept", rejected: "Reject" };

const badge = (term) =>
  html`<span class="badge ${term.state} ${typeClass(term.type)}">${term.type ?? STATES[term.state]}</span>`;
// A draft holds only the fields that the user changed, so it overwrites no others.
const draftOf = ({ key, seen, name, notes }) => ({
  version: seen,
  name,
  notes,
  without: [],
  ...state.drafts[key],
});
const sameName = (first, second) => first.toLowerCase() === second.toLowerCase();
const verdict = (term) => (term.type ? `accepted as ${term.type}` : STATES[term.state]);

function change(changes, field = undefined) {
  const term = current();
  if (!term) return;
  const empty = { version: term.seen, earlierNotes: term.notes, without: [] };
  const draft = { ...empty, ...state.drafts[term.key], ...changes };
  for (const name of ["name", "notes"]) if (draft[name] === term[name]) delete draft[name];
  const isSame = !("name" in draft || "notes" in draft || draft.without.length);
  edit(term.key, isSame ? null : draft, field);
}

function toggle(at) {
  const form = current()?.forms[at];
  if (form === undefined) return;
  const { without } = draftOf(current());
  state.cursor = at;
  change({
    without: without.includes(form) ? without.filter((one) => one !== form) : [...without, form],
  });
}

function decide(decided, type = null) {
  const term = changeable();
  if (!term) return;
  if (isStale(term)) {
    say(`“${term.name}” is ${verdict(term)} by another tab, and stays so.`, true);
    return state.drafts[term.key] || step(1);
  }
  const { name, notes, without } = draftOf(term);
  const body = { name, notes, without, version: term.seen, state: decided, type };
  const expected = { state: decided, type, name: body.name, notes: body.notes };
  const summary = `${VERBS[decided]} “${body.name}”`;
  const isTwin = (one) =>
    one !== term && one.state === "accepted" && sameName(one.name, name) && one.type === type;
  if (decided === "accepted" && Object.values(state.items).some(isTwin)) {
    say(
      `“${term.forms[0]}” now counts as the tag “${body.name}”, with the other terms of that name.`,
    );
  }
  save({ key: term.key, summary, path: `api/${term.key}`, body, expected });
  if (decided !== "open") step(1);
}

/** With the suggested type if the term is undecided. A decided one with edits keeps its verdict. */
function confirm() {
  const term = changeable();
  if (!term) return;
  if (term.state !== "open")
    return state.drafts[term.key] ? decide(term.state, term.type) : step(1);
  if (term.suggested === undefined)
    return say("The suggested type is not here yet, so that did nothing.");
  decide("accepted", term.suggested);
}

function add() {
  const phrase = state.fields.term?.trim();
  if (!phrase) return;
  save({
    summary: `Add “${phrase}”`,
    method: "POST",
    path: "api/terms",
    body: { phrase },
    opens: true,
  });
  setField("term")("");
}

function Choices({ term }) {
  const choice = (key, label, decided, type = null) => {
    const isChosen = decided !== "open" && term.state === decided && term.type === type;
    const isSuggested = term.state === "open" && type && term.suggested === type;
    return html`<button class="${typeClass(type)} ${isSuggested ? "suggested" : ""}" aria-pressed=${String(isChosen)} onClick=${once(() => decide(decided, type))}>
      ${kbd(key)}<span class="name">${label}</span>${isSuggested && html`<small>suggested</small>${kbd("Enter")}`}
    </button>`;
  };
  return html`<div id="term-choices" class="wrap">
    ${state.status.settings.types.map((type, at) => choice(at < 9 && at + 1, type, "accepted", type))}
    ${choice("0", "No type", "accepted")} ${choice("x", "Reject", "rejected")}
    ${term.state !== "open" && choice("r", "Reopen", "open")}
  </div>`;
}

function uncounted({ denied, hidden }) {
  const parts = [
    denied > 0 && `${counted(denied, "mention")} denied`,
    hidden > 0 && `${counted(hidden, "mention")} inside a longer term`,
  ].filter(Boolean);
  return parts.length > 0 && `; not counted: ${parts.join(", ")}`;
}

function Term({ term }) {
  const { name, notes, without } = draftOf(term);
  const line = ({ before, match, after, form, document, verdict }) => html`
    <div class=${without.includes(form) ? "left-out" : ""} title="Open this document" onClick=${() => go("documents", { only: "", at: document })}>
      <span class="before"><span>${before}</span></span>
      <span class="after"><mark class=${MARKS[verdict] ?? "selected"}>${match}</mark>${after}</span>
    </div>`;
  return html`<div id="term">
    <div class="line">
      <${Field} id="term-name" label="Preferred name" title="Preferred name (n)" maxlength="500" value=${name} onText=${(text) => change({ name: text }, "name")} />
      <span id="term-about" class="faint">
        ${badge(term)} in ${counted(term.documents, "document")}${uncounted(term)}
      </span>
    </div>
    <${Choices} term=${term} />
    ${term.merged?.length > 0 && html`<p id="merged" class="faint">One tag with ${term.merged.join(", ")}.</p>`}
    <h2>Spellings <small>Switch off any that mean something else: ${kbd("←")}${kbd("→")}${kbd("Space")}</small></h2>
    <div id="term-forms" class="wrap">
      ${term.forms.map(
        (form, at) => html`<${Chip} at=${at} isOn=${!without.includes(form)} onSwitch=${toggle}>
        ${form}${term.guessed?.includes(form) && html`<span class="faint" title="A guess, which accepting confirms">?</span>`}<span class="count">${number(term.counts[at])}</span>
      <//>`,
      )}
    </div>
    <${Notices} item=${term} elsewhere="Another tab has changed this term. It is now “${term.name}”, ${verdict(term)}, with ${term.notes ? `the note “${term.notes}”` : "no note"}." />
    <h2>In context</h2>
    <div id="term-contexts">${term.contexts?.length === 0 ? nothing("No document has it.") : term.contexts?.map(line)}</div>
    <${Field} id="term-notes" label="Notes" placeholder="Notes  m" maxlength="10000" value=${notes} onText=${(text) => change({ notes: text }, "notes")} />
  </div>`;
}

export function View() {
  const { terms, settings } = state.status;
  const count = (name, label) => [name, `${label} (${number(terms[name] ?? 0)})`];
  const filters = [
    count("open", "To decide"),
    count("accepted", "Accepted"),
    count("rejected", "Rejected"),
    ["", "All"],
    ["words", "Single words"],
    ["phrases", "Phrases"],
    ...settings.types.map((type) => [`type:${type}`, type]),
  ];
  const row = (term) => html`
    <span class="name ${term.state}">${term.name}<span class="faint">${term.forms.filter((one) => one !== term.name).join(", ")}</span></span>
    ${term.state !== "open" && badge(term)}<span class="count">${number(term.documents)}</span>`;
  const term = current();
  return html`<main id="terms" class="panes">
    <${List} noun="term" filters=${filters} row=${row}>
      <div class="line">
        <${Field} id="term-new" label="Add a term" placeholder="Add a term  a" maxlength="500" value=${state.fields.term} onText=${setField("term")} onEnter=${add} />
        <button id="edit-types" onClick=${() => update({ dialog: "types" })}>${kbd("e")}Types</button>
      </div>
    <//>
    <section key=${term?.key}>${term && html`<${Term} term=${term} />`}</section>
  </main>`;
}

export const fields = { n: "term-name", m: "term-notes", a: "term-new" };
export const moves = {
  l: () => walk(1, current()?.forms.length),
  h: () => walk(-1, current()?.forms.length),
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
};
export const keys = {
  " ": () => toggle(state.cursor),
  Enter: confirm,
  x: () => decide("rejected"),
  r: () => decide("open"),
  0: () => decide("accepted"),
  digit(at) {
    const type = state.status.settings.types[at];
    if (type) decide("accepted", type);
  },
};

// The view in which documents are reviewed.

import { send } from "../api.js";
import { pieces, selectedWords } from "../marks.js";
import { changeable, edit, isStale, save } from "./actions.js";
import { current, step } from "./loading.js";
import {
  Chip,
  Field,
  html,
  kbd,
  List,
  nothing,
  Notices,
  number,
  once,
  typeClass,
  walk,
} from "./parts.js";
import { say, state, update } from "./store.js";
import { retrain, Training } from "./training.js";

const LONGEST_PHRASE = 500;
const placed = new Map(); // the spans and type of each phrase that was added

// A draft holds only what the user did, so it fits whatever suggestions the document has by then.
const draftOf = ({ key, seen }) => state.drafts[key] ?? { version: seen, chosen: [], typed: "" };
const accepted = (phrases) => phrases.filter((one) => one.accepted).map((one) => one.phrase);

function phrasesOf(item) {
  const chosen = new Map(draftOf(item).chosen);
  const offered = item.phrases ?? [];
  const added = [...chosen.keys()].filter(
    (phrase) => !offered.some((one) => one.phrase === phrase),
  );
  return [...offered, ...added.map((phrase) => place(item, phrase))].map((one) => ({
    ...one,
    accepted: chosen.get(one.phrase) ?? one.accepted,
  }));
}

function place({ key }, phrase) {
  const name = `${key} ${phrase}`;
  if (!placed.has(name)) {
    placed.set(name, { phrase, spans: [] });
    const found = (answer) => (placed.set(name, answer), update());
    send("POST", `api/${key}/place`, { phrase }).then(found, () => {});
  }
  return placed.get(name);
}

function change(changes, field = undefined) {
  const item = current();
  if (!item) return;
  const draft = { ...draftOf(item), ...changes };
  edit(item.key, draft.chosen.length || draft.typed ? draft : null, field);
}

function choose(phrase, isOn, others = {}, field = undefined) {
  change({ chosen: [...new Map(draftOf(current()).chosen).set(phrase, isOn)], ...others }, field);
  update({ cursor: phrasesOf(current()).findIndex((one) => one.phrase === phrase) });
}

function toggle(at) {
  const one = current() && phrasesOf(current())[at];
  if (one) choose(one.phrase, !one.accepted);
}

function addTyped() {
  const phrase = current() && draftOf(current()).typed.trim().replace(/\s+/g, " ");
  if (!phrase) return;
  choose(phrase, true, { typed: "" }, "typed"); // one step to undo, with its typing
  delete state.undo.at(-1).field;
}

function addSelected() {
  const holders = [...document.querySelectorAll("#document-title, #document-text")];
  const words = holders.map(selectedWords).find(Boolean);
  if (!words) return;
  if (words.length > LONGEST_PHRASE) return say("That selection is too long for a phrase.");
  getSelection().removeAllRanges();
  const known = phrasesOf(current()).find(
    (one) => one.phrase.toLowerCase() === words.toLowerCase(),
  );
  choose(known?.phrase ?? words, true);
}

// A selection may be let go of anywhere, but only one that began in the text adds a phrase.
function watchSelection(down) {
  const onClick = (event) => event.stopPropagation();
  const onUp = () => {
    if (getSelection().isCollapsed) return;
    addEventListener("click", onClick, { capture: true, once: true });
    setTimeout(() => removeEventListener("click", onClick, true));
    addSelected();
  };
  if (down.button === 0) addEventListener("mouseup", onUp, { once: true });
}

function review() {
  const item = changeable();
  if (!item) return;
  if (!item.phrases) return say("The document is not here yet, so that did nothing.");
  if (isStale(item)) {
    say(`Document ${item.name} is reviewed by another tab, and stays so.`, true);
    return state.drafts[item.key] || step(1);
  }
  addTyped();
  const phrases = phrasesOf(item);
  const keyphrases = accepted(phrases);
  const rejected = phrases.filter((one) => !one.accepted).map((one) => one.phrase);
  const corrected = JSON.stringify(keyphrases) !== JSON.stringify(accepted(item.phrases));
  const body = { version: item.seen, keyphrases, rejected, corrected };
  const summary = `Review document ${item.name}`;
  save({
    key: item.key,
    summary,
    path: `api/${item.key}`,
    body,
    expected: { reviewed: true, phrases },
  });
  step(1);
}

function remove() {
  const item = changeable();
  if (!item?.phrases) return;
  const body = { removed: !item.removed };
  const summary = `${item.removed ? "Restore" : "Remove"} document ${item.name}`;
  save({ key: item.key, summary, path: `api/${item.key}/removed`, body, expected: body });
}

function Document({ item }) {
  const phrases = phrasesOf(item);
  const mark = ([text, own]) => {
    if (!own.length) return text;
    const chosen = own.find((one) => one.accepted);
    const names = `${chosen ? "selected" : "weak"} ${own.includes(phrases[state.cursor]) ? "cursor" : ""}`;
    return html`<mark class=${names} onClick=${() => toggle(phrases.indexOf(chosen ?? own[0]))}>${text}</mark>`;
  };
  const marked = (field) => pieces(item[field] ?? "", field, phrases).map(mark);
  const chip = (
    one,
    at,
  ) => html`<${Chip} key=${one.phrase} at=${at} isOn=${one.accepted} onSwitch=${toggle}>
    ${kbd(at < 9 && at + 1)}${one.phrase}
    ${one.type && html`<span class="badge ${typeClass(one.type)}">${one.type}</span>`}
    ${!one.spans.length && html`<small>not in the text</small>`}
  <//>`;
  const cells = Object.entries({ Document: item.name, ...item.fields });
  const isShort = !item.title && item.text?.length < 200;
  return html`<div id="document">
    <article>
      <div id="document-about" class="wrap">${cells.map(([name, value]) => html`<span><span class="faint">${name} </span>${value}</span>`)}</div>
      <div onMouseDown=${watchSelection}>
        <h3 id="document-title">${marked("title")}</h3>
        <p id="document-text" class="text ${isShort ? "short" : ""}">${marked("text")}</p>
      </div>
      ${item.phrases ? html`<p class="faint hint">Click a highlight to switch it. Select words to add a phrase.</p>` : nothing("Loading…")}
    </article>
    <div class="phrases">
      <div class="wrap">
        <button id="save" class="primary" onClick=${once(review)}>${kbd("Enter")}Save and next</button>
        <button onClick=${() => step(1)}>${kbd("s")}Skip</button>
        <button id="remove" onClick=${once(remove)}>${item.removed ? "Restore" : "Remove"}</button>
      </div>
      <div id="chips" class="stack">${phrases.map(chip)}</div>
      <${Field} id="phrase-new" label="Add a phrase" placeholder="Type a phrase  a" maxlength=${LONGEST_PHRASE} value=${draftOf(item).typed} onText=${(typed) => change({ typed }, "typed")} onEnter=${addTyped} />
      <${Notices} item=${item} elsewhere="Another tab has changed this review." />
    </div>
  </div>`;
}

export function View() {
  const { documents, reviewed } = state.status;
  const filters = [
    ["open", `To review (${number(documents - reviewed)})`],
    ["reviewed", `Reviewed (${number(reviewed)})`],
    ["", "All"],
    ["removed", "Removed"],
  ];
  const row = (one) =>
    html`<span class="name ${one.removed ? "rejected" : ""}">${one.snippet || "(empty)"}</span>${one.reviewed && html`<span class="done">✓</span>`}`;
  const item = current();
  return html`<main id="documents" class="panes">
    <${List} noun="document" filters=${filters} row=${row} />
    <section key=${item?.key} class="review">${item && html`<${Document} item=${item} />`}<${Training} /></section>
  </main>`;
}

export const fields = { a: "phrase-new" };
export const moves = {
  s: () => step(1),
  l: () => walk(1, current() && phrasesOf(current()).length),
  h: () => walk(-1, current() && phrasesOf(current()).length),
};
export const keys = { " ": () => toggle(state.cursor), Enter: review, r: retrain, digit: toggle };

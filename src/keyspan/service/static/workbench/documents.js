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
  turnPage,
  typeClass,
  walk,
} from "./parts.js";
import { say, state, update } from "./store.js";
import { retrain, Training } from "./training.js";

const LONGEST_PHRASE = 500;
const WORD = /[\p{L}\p{N}]/u;
const placed = new Map(); // the spans and type of each phrase that was added
let clicked; // the highlight that the last click switched, as it was before

// A draft holds only what the user did, so it fits whatever suggestions the document has by then.
const draftOf = ({ key, seen }) => state.drafts[key] ?? { version: seen, chosen: [], typed: "" };
const accepted = (phrases) => phrases.filter((one) => one.accepted).map((one) => one.phrase);

/** The offered phrases and the added ones. Another spelling of a phrase stands for that phrase. */
function phrasesOf(item) {
  const phrases = (item.phrases ?? []).map((offered) => ({ ...offered }));
  for (const [phrase, isOn] of draftOf(item).chosen) {
    const added = () => place(item, phrase);
    const known =
      phrases.find((other) => other.phrase === phrase) ??
      phrases.find((other) => isSameTerm(other, added()));
    if (known) known.accepted = isOn;
    else phrases.push({ ...added(), accepted: isOn, isAdded: true });
  }
  return phrases;
}

const isSameTerm = (first, second) =>
  first.phrase.toLowerCase() === second.phrase.toLowerCase() ||
  (first.term !== undefined && first.term === second.term);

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
  const chosen = [...draftOf(current()).chosen];
  // The last word on a phrase counts, but an added one keeps the place where it came first.
  const earlier = chosen.filter(([other]) => other === phrase);
  if (earlier.length > 1) chosen.splice(chosen.indexOf(earlier.at(-1)), 1);
  change({ chosen: [...chosen, [phrase, isOn]], ...others }, field);
  update({ cursor: phrasesOf(current()).findIndex((other) => isSameTerm(other, { phrase })) });
}

function toggle(at) {
  const one = current() && phrasesOf(current())[at];
  if (one) choose(one.phrase, !one.accepted);
}

/** Tells whether the field is now empty. */
function addTyped() {
  const phrase = current() && draftOf(current()).typed.trim().replace(/\s+/g, " ");
  if (!phrase) return true;
  if (!WORD.test(phrase)) return say(`“${phrase}” has no word in it.`, true);
  choose(phrase, true, { typed: "" }, "typed"); // one step to undo, with its typing
  delete state.undo.at(-1).field;
  return true;
}

function addSelected() {
  const holders = [...document.querySelectorAll("#document-title, #document-text")];
  const words = holders.map(selectedWords).find(Boolean);
  if (!words || !WORD.test(words)) return;
  if (words.length > LONGEST_PHRASE) return say("That selection is too long for a phrase.");
  getSelection().removeAllRanges();
  choose(words, true);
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
  // The first click of a double click switched a highlight, though a word was meant.
  if (down.detail === 2 && clicked?.key === current()?.key) choose(clicked.phrase, clicked.accepted);
  clicked = undefined;
  if (down.button === 0) addEventListener("mouseup", onUp, { once: true });
}

function switchMark({ key }, { phrase, accepted }) {
  clicked = { key, phrase, accepted };
  choose(phrase, !accepted);
}

function review() {
  const item = changeable();
  if (!item) return;
  if (!item.phrases) return say("The document is not here yet, so that did nothing.");
  if (isStale(item)) {
    say(`Document ${item.name} is reviewed by another tab, and stays so.`, true);
    return state.drafts[item.key] || step(1);
  }
  if (!addTyped()) return;
  const phrases = phrasesOf(item);
  const keyphrases = accepted(phrases);
  const rejected = phrases.filter((one) => !one.accepted).map((one) => one.phrase);
  const corrected = JSON.stringify(keyphrases) !== JSON.stringify(accepted(item.phrases));
  const added = accepted(phrases.filter((phrase) => phrase.isAdded));
  const body = { version: item.seen, keyphrases, rejected, corrected, added };
  const summary = `Review document ${item.name}`;
  save({
    key: item.key,
    summary,
    path: `api/${item.key}`,
    body,
    expected: { reviewed: true, phrases: phrases.map(({ isAdded, ...phrase }) => phrase) },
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
    return html`<mark class=${names} onClick=${once(() => switchMark(item, chosen ?? own[0]))}>${text}</mark>`;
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

/** Only the arrows bring a phrase's mention into view. A click or a digit leaves the text alone. */
function walkPhrases(steps) {
  walk(steps, current() && phrasesOf(current()).length);
  document.querySelector("mark.cursor")?.scrollIntoView({ block: "center" });
}

export const fields = { a: "phrase-new" };
export const moves = {
  s: () => step(1),
  l: () => walkPhrases(1),
  h: () => walkPhrases(-1),
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
};
export const keys = {
  " ": () => (state.cursor < 0 ? turnPage(1) : toggle(state.cursor)),
  Enter: review,
  r: retrain,
  digit: toggle,
};

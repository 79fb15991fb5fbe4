// What the views are drawn from. A string only ever becomes text, so markup in it stays text.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";
import { acknowledge, edit, isStale } from "./actions.js";
import { current, extend, filterOf, isPending, keyOf, list } from "./loading.js";
import { move } from "./route.js";
import { state, update } from "./store.js";

export const html = htm.bind(h);
export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const nothing = (text) => html`<p class="nothing">${text}</p>`;
export const kbd = (name) => name && html`<kbd>${name}</kbd>`;
/** The second click of a double click would land on the next item. */
export const once = (action) => (event) => event.detail > 1 || action();

export function typeClass(type) {
  const at = state.status.settings.types.indexOf(type);
  return at < 0 ? "" : `type-${at % 6}`;
}

export const Select = ({ label, value, choices, onChoice, ...others }) => html`
  <select aria-label=${label} value=${value} onChange=${(event) => onChoice(event.target.value)} ...${others}>
    ${choices.map((one) => [one].flat()).map(([own, name = own]) => html`<option value=${own} selected=${own === value}>${name}</option>`)}
  </select>`;

/** Enter leaves it, after `onEnter` if there is one. */
export function Field({ label, value, onText, onEnter, ...others }) {
  const onKeyDown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    onEnter?.();
  };
  const onInput = (event) => onText(event.target.value);
  return html`<input aria-label=${label} value=${value ?? ""} spellcheck=${false} ...${{ onInput, onKeyDown, ...others }} />`;
}

export const setField = (name) => (value) => update({ fields: { ...state.fields, [name]: value } });

export const Chip = ({ at, isOn, onSwitch, children }) => html`
  <button class="chip ${at === state.cursor ? "cursor" : ""}" aria-pressed=${String(isOn)} onClick=${() => onSwitch(at)}>
    ${children}
  </button>`;

export function walk(step, count) {
  if (count) update({ cursor: (Math.max(state.cursor + step, -1) + count) % count });
}

/** Scroll the open item, which never has the focus. On a narrow screen the page scrolls instead. */
export function turnPage(pages) {
  const pane = document.querySelector(".panes > section");
  const box = pane.scrollHeight > pane.clientHeight + 1 ? pane : document.scrollingElement;
  const covered = box === pane ? 0 : (pane.querySelector(".phrases")?.offsetHeight ?? 0);
  box.scrollBy(0, 0.85 * pages * (box.clientHeight - covered));
}

/** What is not saved about the open item, and what another tab has done to it. */
export function Notices({ item, elsewhere }) {
  const discard = () => edit(item.key, null);
  return html`
    ${item.gone && html`<p class="notice">${item.gone}</p>`}
    ${
      isStale(item) &&
      html`<p class="notice" id="elsewhere">
      ${elsewhere} <button onClick=${acknowledge}>${kbd("c")}Let me change it</button>
    </p>`
    }
    ${
      state.drafts[item.key] &&
      html`<p class="notice unsaved" id="draft">
      Not saved yet. ${kbd("Enter")} saves. <button onClick=${discard}>Discard</button>
    </p>`
    }`;
}

export function List({ noun, filters, row, children }) {
  const [own, open, { route }] = [list(), current(), state];
  const onScroll = ({ target: { scrollTop, scrollHeight, clientHeight } }) => {
    if (scrollHeight - scrollTop < 2 * clientHeight) extend("after");
    if (scrollTop < clientHeight) extend("before");
  };
  const line = (id) => {
    const item = state.items[keyOf(id)];
    const mark = state.drafts[item.key] ? "not saved" : isPending(item.key) && "saving";
    return html`<div key=${id} role="option" aria-selected=${String(item === open)} onClick=${() => move({ at: id })}>
      ${row(item)}${mark && html`<span class="badge unsaved">${mark}</span>`}
    </div>`;
  };
  const search = (text) => move({ search: text || undefined, at: undefined });
  const isNarrowed = own && (route.search || route.where.length > 0);
  return html`<aside>
    <div class="line">
      <${Field} class="search" type="search" placeholder="Search  /" label="Search the ${noun}s" maxlength="500" value=${route.search} onText=${search} />
      <${Select} class="filter" label="Which ${noun}s" value=${filterOf(route)} choices=${filters} onChoice=${(only) => move({ only, at: undefined }, true)} />
    </div>
    ${isNarrowed && html`<div id="found" class="wrap faint">${number(own.total)} found <${Conditions} /></div>`}
    <div class="rows" role="listbox" aria-label="${noun}s" onScroll=${onScroll}>
      ${own ? (own.ids.length ? own.ids.map(line) : nothing("Nothing here.")) : nothing("Loading…")}
    </div>
    ${children}
  </aside>`;
}

export const nameOf = (names) => names.map((one) => one || "–").join(", ");

/** What the documents must have, each with a button that lifts it. */
export const Conditions = () =>
  state.route.where.map(([dimension, ...names], at) => {
    const lift = () => move({ where: state.route.where.toSpliced(at, 1), at: undefined }, true);
    return html`<button class="condition" title="Remove this condition" onClick=${lift}>${dimension}: ${nameOf(names)} ✕</button>`;
  });

// The dialog that lists the keys.

import { html, kbd } from "./parts.js";

const KEYS = {
  Everywhere: {
    "t d o i": "terms, documents, overview, in and out",
    "↓ ↑ j k": "next, previous",
    "← → Space": "choose a spelling or phrase, and switch it",
    "PgDn PgUp": "scroll the text",
    "/ f Esc": "search, filter, leave a field",
    a: "add a term or phrase",
    "u U": "undo and redo what this tab did",
    c: "change what another tab has decided",
    e: "edit the types",
  },
  Terms: {
    Enter: "accept with the suggested type, or save your edits",
    "1 … 9 0": "accept with that type, or with none",
    "x r": "reject, reopen",
    "n m": "preferred name, notes; terms of one name and type are one tag",
  },
  Documents: {
    "1 … 9": "accept or reject that phrase",
    "Enter s": "save and go on, skip",
    r: "retrain now",
  },
};

export const Help = () => html`<form method="dialog">
  ${Object.entries(KEYS).map(
    ([title, keys]) => html`
    <h2>${title}</h2>
    <dl>${Object.entries(keys).map(([names, work]) => html`<dt>${names.split(" ").map((one) => (one === "…" ? one : kbd(one)))}</dt><dd>${work}</dd>`)}</dl>`,
  )}
  <button>Close</button>
</form>`;

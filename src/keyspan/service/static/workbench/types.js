// The dialog for the types, their parts in a triple and their columns, and for how tags count.

import { edit, save } from "./actions.js";
import { isPending } from "./loading.js";
import { html, Select } from "./parts.js";
import { state, update } from "./store.js";

const ROLES = ["item", "problem", "action"];

function draft() {
  const { version, types, roles, tied, longest } = state.status.settings;
  const column = (name) => (Object.hasOwn(tied, name) ? tied[name] : null);
  const rows = types.map((name) => ({
    name,
    was: name,
    role: ROLES[roles.indexOf(name)] ?? null,
    column: column(name),
  }));
  const sent = state.queue.findLast((one) => one.key === "types")?.draft;
  return state.drafts.types ?? sent ?? { version, types: rows, longest };
}

const change = (changes, field) => edit("types", { ...draft(), ...changes }, field);

function submit(event) {
  event.preventDefault();
  if (!state.drafts.types) return update({ dialog: null });
  const body = { ...draft(), types: draft().types.filter(({ was, name }) => was || name.trim()) };
  update({ message: null });
  document.activeElement.blur(); // the dialog closes when the save lands
  save({ key: "types", summary: "Edit the types", path: "api/types", body, reloads: true });
}

export function Types() {
  const { version, types, longest } = draft();
  const { text_columns: columns, settings } = state.status;
  const row = (one, at) => {
    const set = (name) => (value) =>
      change(
        { types: types.with(at, { ...one, [name]: value || (name === "name" ? "" : null) }) },
        `${name} ${at}`,
      );
    return html`<div class="line">
      <input aria-label="Type" maxlength="40" value=${one.name} onInput=${(event) => set("name")(event.target.value)} />
      <${Select} label="Its part in a triple" value=${one.role ?? ""} choices=${[["", "in no triple"], ...ROLES]} onChoice=${set("role")} />
      ${columns.length > 0 && html`<${Select} label="Its column" value=${one.column ?? ""} choices=${[["", "any column"], ...columns]} onChoice=${set("column")} />`}
      <button type="button" onClick=${() => change({ types: types.toSpliced(at, 1) })}>Remove</button>
    </div>`;
  };
  const cancel = () => (
    state.drafts.types && edit("types", null),
    update({ dialog: null, message: null })
  );
  return html`<form onSubmit=${submit}>
    <h2>Types</h2>
    <div id="type-rows" class="stack">${types.map(row)}</div>
    <p class="faint">The terms of a removed type stay accepted, without a type.${columns.length > 0 && " A type with a column counts only there."}</p>
    <p><label>
      <input type="checkbox" checked=${longest} onChange=${() => change({ longest: !longest })} /> A longer term hides shorter ones of its own role: “intake gasket” counts, and not “gasket” too
    </label></p>
    ${
      version !== settings.version &&
      !isPending("types") &&
      html`<p class="notice">
      Another tab has made the types ${settings.types.join(", ")}. <button type="button" onClick=${() => change({ version: settings.version })}>Let me replace them</button>
    </p>`
    }
    ${state.message?.isError && html`<p class="error">${state.message.lines.at(-1)}</p>`}
    <div class="wrap">
      <button class="primary">Save</button>
      <button type="button" onClick=${() => change({ types: [...types, { name: "", was: null, role: null, column: null }] })}>Add a type</button>
      <button type="button" onClick=${cancel}>Cancel</button>
    </div>
  </form>`;
}

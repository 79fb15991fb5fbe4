// The view that imports and exports, and that lists the imports and the latest changes.

import { download, send, upload } from "../api.js";
import { newAction, remember, save } from "./actions.js";
import { refresh, reload } from "./loading.js";
import { counted, Field, html, number, once, Select, setField } from "./parts.js";
import { say, state, update, working } from "./store.js";

const DECIMALS = [
  [".", "1,234.50"],
  [",", "1.234,50"],
];
const DATES = [
  ["", "order of dates unknown"],
  ["dmy", "day first"],
  ["mdy", "month first"],
];
const READING = {
  text_field: "Text columns",
  title_field: "Title column",
  keyphrase_field: "Keyphrase column",
  sheet: "Sheet",
  header_row: "Header row",
  encoding: "Encoding",
  input_format: "Format",
};

export function exportFile(what, body = {}) {
  working(`Exporting the ${what}`, async () => {
    const [name, warnings] = await download(`api/export/${what}`, body);
    say([`Saved ${name}.`, ...warnings].join(" "), warnings.length > 0);
  });
}

const counts = (one) =>
  ["new", "updated", "known", "unreadable"]
    .map((name) => `${number(one[name])} ${name}`)
    .concat(one.left_out ? `${number(one.left_out)} left out` : [])
    .concat(one.same_as > 0 ? `${number(one.same_as)} found later to be updates` : [])
    .join(", ");

const suchAs = (examples) => `such as “${examples.join("”, “")}”`;

export const Unread = ({ columns = state.status.unread, far = state.status.far }) => [
  ...columns.map(
    ({ column, cells, examples }) => html`<p class="notice unread">
    ${counted(cells, "cell")} of ${column} could not be read, ${suchAs(examples)}. No sum or month has them.
  </p>`,
  ),
  ...far.map(
    ({ column, cells, examples }) => html`<p class="notice unread">
    ${column} has ${counted(cells, "date")} far from the rest, ${suchAs(examples)}. Each counts in its own month.
  </p>`,
  ),
];

async function imported(answer) {
  if (answer.changed.length)
    remember({ action: answer.action, summary: answer.summary, reloads: true });
  await refresh();
  reload();
  update();
}

function parameters({ options }) {
  const given = Object.entries(options).filter(([, value]) => value !== "");
  const columns =
    options.text_field
      ?.split("+")
      .map((one) => one.trim())
      .filter(Boolean) ?? [];
  return { ...Object.fromEntries(given), text_field: columns };
}

/** Each file has a card of its own, so one that fails hides nothing about the others. */
function attempt(one, name, work) {
  one.isBusy = true;
  return working(`${name} ${one.file.name}`, async () => {
    one.error = await work().then(
      () => "",
      (error) => error.message,
    );
    one.isBusy = false;
  });
}

const preview = (one) =>
  attempt(one, "Reading", async () => {
    let sent;
    do {
      [sent, one.preview] = [one.options, null];
      one.preview = await upload("api/import/documents", one.file, {
        ...parameters(one),
        preview: true,
      });
    } while (sent !== one.options);
  });

async function takeIn(one) {
  await attempt(one, "Importing", async () => {
    const given = { ...parameters(one), action: newAction() };
    const answer = await upload("api/import/documents", one.file, given);
    await imported(answer);
    update({ uploads: state.uploads.filter((other) => other !== one) });
    say(answer.changed.length ? `Imported ${one.file.name}.` : `${one.file.name} has nothing new.`);
  });
  for (const other of state.uploads) if (other !== one) await preview(other); // it may be known now
}

function onFiles(work) {
  return async ({ target }) => {
    const files = [...target.files];
    target.value = "";
    for (const file of files) await work(file);
  };
}

function offer(file) {
  const one = { file, options: {} };
  state.uploads = [...state.uploads, one];
  return preview(one);
}

const importVocabulary = (file) =>
  working(`Importing ${file.name}`, async () => {
    const answer = await upload("api/import/vocabulary", file, { action: newAction() });
    await imported(answer);
    say(`${answer.summary.replace("Import", "Imported")}.`);
  });

const IdColumn = ({ columns, value, ...others }) =>
  html`<${Select} label="Id column" value=${value ?? ""} choices=${value ? columns : [["", "none: which one tells records apart?"], ...columns]} ...${others} />`;

function Upload({ one }) {
  const { file, options, preview: seen, error, isBusy } = one;
  const set = (name, reads) => (value) => {
    one.options = { ...one.options, [name]: value };
    one.isEdited = !reads;
    reads && !isBusy ? preview(one) : update();
  };
  const again = () => one.isEdited && set("by_id", true)(options.by_id ?? true);
  const chosen = (name) => [seen?.options[name] ?? []].flat().join(" + ");
  const close = () => update({ uploads: state.uploads.filter((other) => other !== one) });
  return html`<div class="card upload">
    <h3 class="name">${file.name}</h3>
    ${error && html`<p class="error">${error}</p>`}
    ${
      seen &&
      html`
      <p><b class="counts">${counts(seen)}</b></p>
      <${Unread} columns=${seen.cells} far=${seen.far} />
      ${seen.warnings.map((text) => html`<p class="notice">${text}</p>`)}
      <ul class="faint">${seen.samples.map((text) => html`<li class="name">${text}</li>`)}</ul>
      ${seen.updates.map(([was, now]) => html`<p class="hint"><del>${was}</del><br />${now}</p>`)}`
    }
    <div class="wrap">
      <${Select} label="Amounts" value=${options.decimal || (seen?.decimal ?? "")} choices=${[["", "decimal mark unknown"], ...DECIMALS]} onChoice=${set("decimal", true)} />
      <${Select} label="Dates" value=${options.dates || (seen?.dates ?? "")} choices=${DATES} onChoice=${set("dates", true)} />
      ${seen?.columns.length > 0 && html`<label>Id column <${IdColumn} columns=${seen.columns} value=${seen.options.id_field} onChoice=${set("id_field", true)} /></label>`}
      <label><input type="checkbox" checked=${options.by_id === false} onChange=${(event) => set("by_id", true)(!event.target.checked)} /> Count every row, whatever its id</label>
    </div>
    <details open=${Boolean(error) || Object.keys(READING).some((name) => options[name])}>
      <summary>How it is read${seen && `: ${chosen("text_field") || "as text"}`}</summary>
      ${seen?.columns.length > 0 && html`<p class="faint">Columns: ${seen.columns.join(", ")}. Join several text columns with +.</p>`}
      <div class="options">
        ${Object.entries(READING).map(
          ([name, label]) => html`<label>${label}
          <${Field} label=${label} placeholder=${chosen(name)} value=${options[name]} onText=${set(name, false)} onBlur=${again} />
        </label>`,
        )}
      </div>
    </details>
    <p class="wrap">
      <button class="primary" disabled=${!seen || isBusy || one.isEdited} onClick=${once(() => takeIn(one))}>Import</button>
      <button onClick=${close}>Cancel</button>
    </p>
  </div>`;
}

function Imported({ one }) {
  const { id, name, version, decimal, dates, taken_back: isBack } = one;
  const amend = (verb, changes) => {
    const body = { version, decimal, dates, taken_back: isBack, ...changes };
    save({ summary: `${verb} ${name}`, path: `api/imports/${id}`, body, reloads: true });
  };
  const disabled = state.queue.length > 0;
  return html`<div class="wrap import">
    <b class="name ${isBack ? "rejected" : ""}" title=${name}>${name}</b><span class="faint">${counts(one)}</span>
    <${Select} label="Amounts" disabled=${disabled} value=${decimal} choices=${DECIMALS} onChoice=${(value) => amend("Reread", { decimal: value })} />
    <${Select} label="Dates" disabled=${disabled} value=${dates} choices=${DATES} onChoice=${(value) => amend("Reread", { dates: value })} />
    <button disabled=${disabled} onClick=${once(() => amend(isBack ? "Restore" : "Take back", { taken_back: !isBack }))}>${isBack ? "Restore" : "Take back"}</button>
  </div>`;
}

function purge() {
  setField("purging")(false);
  working("Purging", async () => {
    const { purged } = await send("POST", "api/purge");
    await refresh();
    update({ lists: {}, items: {}, undo: [], redo: [] });
    say(`Erased ${counted(purged, "document")} from the file.`);
  });
}

/** What holds for the records of all imports: their id column, and erasing the removed ones. */
function Records() {
  const { imports, columns, removed } = state.status;
  const column = imports.findLast((file) => !file.taken_back)?.options.id_field;
  const takenBack = imports.filter((file) => file.taken_back).length;
  const disabled = state.queue.length + state.working.length > 0;
  const setIds = (column) =>
    save({ summary: `Tell records by ${column}`, path: "api/id-column", body: { column }, reloads: true });
  const what = [removed && counted(removed, "removed document"), takenBack && `${counted(takenBack, "import")} taken back`];
  return html`<p id="records" class="wrap">
    ${columns.length > 0 && html`<label>Id column <${IdColumn} id="id-column" disabled=${disabled} columns=${columns} value=${column} onChoice=${setIds} /></label>`}
    ${removed + takenBack > 0 && html`<button id="purge" disabled=${disabled} onClick=${() => setField("purging")(true)}>Purge ${what.filter(Boolean).join(" and ")}…</button>`}
  </p>
  ${
    state.fields.purging &&
    html`<p class="notice">
    This erases their text, their reviews, the spellings that only they had, and the history. It cannot be undone.
    <button id="erase" onClick=${purge}>Erase</button> <button onClick=${() => setField("purging")(false)}>Cancel</button>
  </p>`
  }`;
}

export function View() {
  const { imports, history } = state.status;
  const withTags = Boolean(state.fields.withTags);
  const file = (name, what, body = {}) =>
    html`<button onClick=${once(() => exportFile(what, { with_tags: withTags, ...body }))}>${name}</button>`;
  const reverse = (of, summary) =>
    save({
      summary: `Reversal of “${summary}”`,
      method: "POST",
      path: "api/reverse",
      body: { of },
      reloads: true,
    });
  return html`<main id="files">
    <h2>Import</h2>
    <div class="cards">
      <div class="card">
        <h3><label for="import-documents">More documents</label></h3>
        <p>Any file that keyspan reads. You see what it would change before anything does.</p>
        <input id="import-documents" type="file" multiple onChange=${onFiles(offer)} />
      </div>
      <div class="card">
        <h3><label for="import-vocabulary">A vocabulary</label></h3>
        <p>Nestor's files or keyspan's. Their decisions replace yours for the spellings they list; Undo takes that back.</p>
        <input id="import-vocabulary" type="file" multiple onChange=${onFiles(importVocabulary)} />
      </div>
    </div>
    ${state.uploads.map((one) => html`<${Upload} key=${one} one=${one} />`)}
    <div id="imports" class="stack">${imports.map((one) => html`<${Imported} key=${one.id} one=${one} />`)}</div>
    <${Records} />
    <${Unread} />
    <h2>Export</h2>
    <div class="cards">
      <div class="card">
        <h3>Tables</h3>
        <p>Your table with a column of tags for each type, or with a row for each item, problem and action.</p>
        <div class="wrap">${file("table.csv", "table")}${file("triples.csv", "triples")}</div>
      </div>
      <div class="card">
        <h3>Vocabulary</h3>
        <p>Tags new records with <code>keyspan extract</code>. Nestor takes words and phrases apart.</p>
        <div class="wrap">
          ${file("vocabulary.csv", "vocabulary")}${file("words.csv", "vocabulary", { part: "words" })}${file("phrases.csv", "vocabulary", { part: "phrases" })}${file("vocabulary.ttl", "skos")}
        </div>
      </div>
      <div class="card">
        <h3>Labels and model</h3>
        <p>The reviews for <code>keyspan train</code>, every token's tag, or a model to unzip.</p>
        <div class="wrap">${file("labels.jsonl", "labels")}${file("tokens.iob", "iob")}${file("model.zip", "model")}</div>
        <p><label><input type="checkbox" checked=${withTags} onChange=${() => setField("withTags")(!withTags)} /> Label unreviewed documents with their tags</label></p>
      </div>
    </div>
    <h2>The latest changes <small>of all tabs</small></h2>
    <div id="history" class="stack">
      ${history.map(
        ([action, summary]) => html`<div key=${action} class="line">
        <span class="name">${summary}</span>
        ${!summary.startsWith("Purge") && html`<button class="link" onClick=${once(() => reverse(action, summary))}>${summary.startsWith("Undo: ") ? "Redo" : "Undo"}</button>`}
      </div>`,
      )}
    </div>
  </main>`;
}

// The view in which documents are reviewed.

import { get, send } from "./api.js";
import { byId, element, key, offer, onEnter, rounded, span } from "./dom.js";
import { List } from "./list.js";
import { highlight, selectedWords } from "./marks.js";
import { retrain } from "./training.js";
import { act, change, events, project, queued, typeClass } from "./workbench.js";

const drafts = new Map(); // edits that are not saved yet outlive a look at another document
let shown;
let cursor = -1;
let tags = [];

const list = new List(byId("documents"), {
  async page(query) {
    const { documents, total } = await get("api/documents", { ...query, tag: tags });
    const narrowed = query.search || tags.length;
    const clear = element("button", { onclick: queued(() => show({ tags: [] })) }, "Clear");
    byId("document-tags").replaceChildren(
      narrowed ? `${rounded(total)} found ${tags.length ? `with ${tags.join(" and ")} ` : ""}` : "",
      tags.length ? clear : "",
    );
    return { rows: documents, total };
  },
  id: (row) => row.number,
  fits: (row, only) => only !== (row.reviewed ? "open" : "reviewed"),
  draw: (row) => [span("name", row.snippet || "(empty)"), row.reviewed && span("done", "✓")],
  open,
});

async function open(row) {
  shown = row && (drafts.get(row.number) ?? (await get(`api/documents/${row.number}`)));
  byId("document").hidden = !shown;
  if (!shown) return;
  cursor = -1;
  list.update({ snippet: (shown.title || shown.text).slice(0, 120), reviewed: shown.reviewed });
  const cells = Object.entries({ Document: shown.id, ...shown.fields });
  byId("document-about").replaceChildren(
    ...cells.map(([name, value]) => span("", span("faint", `${name} `), value)),
  );
  byId("document-text").classList.toggle("short", !shown.title && shown.text.length < 200);
  draw();
  byId("document-text").scrollTop = 0;
}

function draw() {
  const { phrases } = shown;
  const decorate = (mark, own) => {
    const accepted = own.find((one) => one.accepted);
    mark.className = accepted ? "selected" : "weak";
    mark.classList.toggle("cursor", own.includes(phrases[cursor]));
    const at = phrases.indexOf(accepted ?? own[0]);
    mark.onclick = () => getSelection().isCollapsed && act(() => toggle(at));
    return mark;
  };
  for (const field of ["title", "text"]) {
    highlight(byId(`document-${field}`), shown[field], field, phrases, decorate);
  }
  const chips = phrases.map((one, at) =>
    element(
      "button",
      {
        className: `chip ${at === cursor ? "cursor" : ""}`,
        ariaPressed: String(one.accepted),
        onclick: queued(() => toggle(at)),
      },
      at < 9 && key(at + 1),
      one.phrase,
      one.type && span(`badge ${typeClass(one.type)}`, one.type),
    ),
  );
  const placed = (wanted) => chips.filter((_, at) => phrases[at].spans.length > 0 === wanted);
  byId("present").replaceChildren(...placed(true));
  byId("absent").replaceChildren(...placed(false));
  byId("absent-heading").hidden = !placed(false).length;
  const saved = shown.reviewed ? "Reviewed" : "";
  byId("document-state").textContent = drafts.has(shown.number) ? "Not saved yet" : saved;
}

function toggle(at, accepted = undefined) {
  const phrase = shown?.phrases[at];
  if (!phrase) return;
  phrase.accepted = accepted ?? !phrase.accepted;
  drafts.set(shown.number, shown);
  cursor = at;
  draw();
}

function walk(step) {
  const count = shown?.phrases.length;
  if (!count) return;
  cursor = (Math.max(cursor + step, -1) + count) % count;
  draw();
  byId("document-text").querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
}

async function add(phrase) {
  if (!shown || !phrase) return;
  const placed = await send("POST", `api/documents/${shown.number}/place`, { phrase });
  const places = (one) => JSON.stringify(one.spans.length ? one.spans : one.phrase.toLowerCase());
  const known = shown.phrases.findIndex((one) => places(one) === places(placed));
  toggle(known < 0 ? shown.phrases.push(placed) - 1 : known, true);
}

async function save() {
  if (!shown) return;
  const { number, version, phrases } = shown;
  const those = (wanted) => phrases.filter((one) => one.accepted === wanted).map((one) => one.phrase);
  const verdict = { version, keyphrases: those(true), rejected: those(false) };
  const reload = () => show({ number, anew: true });
  await change(() => send("PUT", `api/documents/${number}`, verdict), reload);
  drafts.delete(number);
  list.update({ reviewed: true });
  await list.move(1);
}

events.addEventListener("status", () => {
  const { documents, reviewed } = project;
  offer(list.filter, [
    ["open", `To review (${rounded(documents - reviewed)})`],
    ["reviewed", `Reviewed (${rounded(reviewed)})`],
    ["", "All"],
  ]);
});
for (const holder of [byId("document-title"), byId("document-text")]) {
  document.addEventListener("mouseup", () => {
    const words = selectedWords(holder);
    if (words) act(() => add(words));
  });
}
onEnter(byId("phrase-new"), () => {
  const input = byId("phrase-new");
  const phrase = input.value.trim();
  input.value = "";
  input.blur();
  act(() => add(phrase));
});
byId("save").onclick = queued(save);
byId("skip").onclick = queued(() => list.move(1));
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

export async function show(wanted = {}) {
  if (wanted.anew) drafts.delete(wanted.number);
  if (wanted.tags) [tags, list.search.value] = [wanted.tags, ""];
  if (wanted.tags?.length) list.filter.value = "";
  if (wanted.tags || !list.query || wanted.number === undefined) await list.reload(list.current);
  if (wanted.number !== undefined) await list.reveal({ number: wanted.number });
}

export const fields = { a: "phrase-new" };
export const keys = {
  j: () => list.move(1),
  s: () => list.move(1),
  k: () => list.move(-1),
  l: () => walk(1),
  h: () => walk(-1),
  " ": () => toggle(cursor),
  Enter: save,
  r: retrain,
  digit: (at) => toggle(at),
};

// Strings only ever become text nodes, so markup in them stays text.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { themes, phrases, groups } = report;
const LISTED = 12;
const MARGIN = 45;
const SHAPES = ["svg", "g", "circle", "line", "text", "rect", "title"];
const WHOLE = { scale: 1, x: 0, y: 0 };
const number = (value) => value.toLocaleString("en");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const hue = (theme) => `--hue: ${(250 + 137.5 * theme) % 360}`;
const byName = new Map(phrases.map((one) => [one.phrase, one]));
const bySize = phrases.toSorted((one, other) => other.documents - one.documents);
let view = WHOLE;
let chosen = null; // a theme or a phrase
let lit = null; // the phrases that stand out on the map
themes.forEach((one, at) => (one.theme = at));

function make(tag, { onclick, ...attributes } = {}, ...children) {
  const space = SHAPES.includes(tag) ? byId("map").namespaceURI : document.body.namespaceURI;
  const made = document.createElementNS(space, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.onclick = onclick ?? null;
  made.append(...children.flat().filter(Boolean));
  return made;
}

const faint = (text, tag = "span") => make(tag, { class: "faint" }, text);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const shares = (one) => one.counts.map((count, at) => count / groups[at][1]);
const said = ({ kind, group }) => (group === null ? kind : `distinctive of ${group}`);

// A period of few documents has a share that says little, so its bar is paler and may be cut.
function bars(one, attributes = {}) {
  const trust = groups.map(([, size]) => Math.min(size / 20, 1));
  const most = Math.max(...shares(one).map((share, at) => share * trust[at])) || 1;
  const bar = (share, at) => {
    const height = Math.min(share / most, 1);
    const place = { x: at + 0.08, y: 1 - height, width: 0.84, height };
    const title = `${groups[at][0]}: ${one.counts[at]} of ${groups[at][1]}, ${percent(share)}`;
    return make("rect", { ...place, opacity: 0.2 + 0.8 * trust[at] }, make("title", {}, title));
  };
  const frame = { viewBox: `0 0 ${groups.length} 1`, preserveAspectRatio: "none" };
  return make("svg", { ...frame, style: hue(one.theme), ...attributes }, shares(one).map(bar));
}

function row(one, ...more) {
  const state = { style: hue(one.theme), "aria-pressed": one === chosen };
  const arrow = { rising: " ↑", falling: " ↓" }[one.trends[0]?.kind] ?? "";
  return make(
    "button",
    { class: "row", ...state, onclick: () => choose(one === chosen ? null : one) },
    make("span", { class: "name" }, one.name ?? one.phrase),
    ...more,
    faint(number(one.documents) + arrow),
  );
}

/** The first few, and a button for the rest. */
function section(title, items, draw) {
  if (!items.length) return [];
  const showAll = () => more.replaceWith(...items.slice(LISTED).map(draw));
  const more = make("button", { onclick: showAll }, `All ${number(items.length)}`);
  const first = items.slice(0, LISTED).map(draw);
  return [make("h3", {}, title), ...first, items.length > LISTED && more];
}

function overview() {
  if (!groups.length) return [faint("Choose a theme or a phrase to see its documents.", "p")];
  const found = phrases
    .flatMap((one) => one.trends.map((trend) => ({ one, ...trend })))
    .sort((one, other) => one.q - other.q);
  const distinctive = groups.map(([name]) => `distinctive of ${name}`);
  const sections = (report.inTime ? ["rising", "falling"] : distinctive).flatMap((title) => {
    const own = found.filter((trend) => said(trend) === title);
    return section(title[0].toUpperCase() + title.slice(1), own, ({ one }) => row(one, bars(one)));
  });
  const span = report.inTime ? `, ${groups[0][0]} to ${groups.at(-1)[0]}` : "";
  const test = report.inTime ? "Cochran and Armitage's test" : "Fisher's exact test";
  const verdict = found.length ? "About one in twenty may be chance." : "Chance explains them all.";
  return [
    make("h2", {}, `By ${report.by}${span}`),
    faint(`Each phrase's share of the documents, by ${test}. ${verdict}`, "p"),
    ...sections,
  ];
}

function details(one) {
  const source = (at) => {
    const [title, doi, group, id] = report.documents[at];
    const href = `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`;
    const link = doi ? make("a", { href, target: "_blank", rel: "noreferrer" }, title) : title;
    return make("li", { title: id }, link, faint(` ${groups[group]?.[0] ?? ""}`));
  };
  const trends = one.trends.map((trend) => `; ${said(trend)} (q = ${trend.q})`).join("");
  const cut =
    one.examples.length < one.documents
      ? `The first ${one.examples.length} documents`
      : "Documents";
  const ends = groups.length && [groups[0], groups.at(-1)].map(([name]) => faint(name));
  return [
    make("h2", {}, one.name ?? one.phrase),
    one.variants?.length && faint(`Also ${one.variants.join(", ")}`, "p"),
    make(
      "p",
      {},
      `${number(one.documents)} documents, ${percent(one.documents / report.total)}${trends}`,
    ),
    ends && bars(one, { class: "chart" }),
    ends && make("div", { class: "ends" }, ends),
    ...(one.name === undefined
      ? section("Theme", [themes[one.theme]], (theme) => row(theme))
      : section("Phrases", one.phrases, (name) => row(byName.get(name)))),
    make("h3", {}, `${cut}, the most typical first`),
    make("ol", {}, one.examples.map(source)),
  ];
}

function neighbours(phrase) {
  const at = phrases.indexOf(phrase);
  const own = report.links.filter(([one, other]) => one === at || other === at);
  const strongest = own.sort((one, other) => other[2] - one[2]).slice(0, 2 * LISTED);
  return strongest.map(([one, other]) => phrases[one === at ? other : one]);
}

function show(content) {
  byId("details").replaceChildren(...content.filter(Boolean));
  byId("details").scrollTop = 0;
  byId("themes").replaceChildren(...themes.map((one) => row(one)));
  drawMap();
}

function choose(one) {
  chosen = one;
  const members = () => one.phrases?.map((name) => byName.get(name)) ?? [one, ...neighbours(one)];
  lit = one && new Set(members());
  show(one ? details(one) : overview());
}

function search() {
  const wanted = plain(byId("search").value.trim());
  if (!wanted) return choose(null);
  const fits = (one) => [one.phrase, ...one.variants].some((text) => plain(text).includes(wanted));
  [chosen, lit, view] = [null, new Set(bySize.filter(fits)), WHOLE];
  const found = section("Found", [...lit], (one) => row(one));
  show(found.length ? found : [faint("No phrase has that.", "p")]);
}

/** The commonest phrases get a label, as far as there is room; so zooming in shows more. */
function drawMap() {
  const { width, height } = byId("map").getBoundingClientRect();
  const placeOf = ({ x, y }) => [
    view.x + view.scale * (MARGIN + x * (width - 2 * MARGIN)),
    view.y + view.scale * (MARGIN / 2 + y * (height - MARGIN)),
  ];
  const [circles, labels, taken] = [[], [], []];
  for (const one of new Set([...(chosen?.phrase ? [chosen] : []), ...bySize])) {
    const [x, y] = placeOf(one);
    if (x < 0 || y < 0 || x > width || y > height) continue;
    const weight = Math.sqrt(one.documents / bySize[0].documents);
    const [isDim, onclick] = [lit && !lit.has(one), () => choose(one)];
    const look = { class: isDim ? "dim" : "", style: hue(one.theme), onclick };
    const title = make("title", {}, `${one.phrase}: ${number(one.documents)}`);
    circles.push(make("circle", { cx: x, cy: y, r: 2.5 + 15 * weight, ...look }, title));
    const size = 11 + 6 * weight;
    const half = 0.29 * size * one.phrase.length + 4;
    const hits = ([left, top, wide]) =>
      Math.abs(left - x) < wide + half && Math.abs(top - y) < size + 5;
    if (isDim || taken.some(hits)) continue;
    taken.push([x, y, half]);
    const inside = Math.min(Math.max(x, half), width - half);
    labels.push(
      make("text", { x: inside, y: y + size / 3, "font-size": size, onclick }, one.phrase),
    );
  }
  const line = (other) => {
    const [[x1, y1], [x2, y2]] = [chosen, other].map(placeOf);
    return make("line", { x1, y1, x2, y2, style: hue(chosen.theme) });
  };
  const lines = chosen?.phrase ? neighbours(chosen).map(line) : [];
  byId("map").replaceChildren(...lines, ...circles, ...labels);
}

function zoom(factor, x = byId("map").clientWidth / 2, y = byId("map").clientHeight / 2) {
  const by = Math.min(Math.max(view.scale * factor, 1), 40) / view.scale;
  view = { scale: view.scale * by, x: x - by * (x - view.x), y: y - by * (y - view.y) };
  drawMap();
}

function onWheel(event) {
  event.preventDefault();
  const { left, top } = byId("map").getBoundingClientRect();
  zoom(event.deltaY < 0 ? 1.25 : 0.8, event.clientX - left, event.clientY - top);
}

function drag(down) {
  const start = view;
  const onMove = ({ clientX, clientY }) => {
    const [x, y] = [clientX - down.clientX, clientY - down.clientY];
    if (Math.hypot(x, y) < 4 && view === start) return;
    view = { ...start, x: start.x + x, y: start.y + y };
    drawMap();
  };
  addEventListener("pointermove", onMove);
  addEventListener("pointerup", () => removeEventListener("pointermove", onMove), { once: true });
}

const NOTES = {
  duplicates: "duplicates counted once",
  empty: "empty and left out",
  without_text: "with only a title",
  without_value: `with no ${report.by}`,
  without_theme: "in no theme",
};
const notes = Object.entries(report.leftOut).filter(([, count]) => count);
byId("summary").textContent = [
  `${number(report.total)} documents, ${themes.length} themes, ${number(phrases.length)} phrases`,
  ...notes.map(([name, count]) => `${number(count)} ${NOTES[name]}`),
].join(" · ");
byId("search").oninput = search;
byId("closer").onclick = () => zoom(1.6);
byId("farther").onclick = () => zoom(1 / 1.6);
byId("whole").onclick = () => {
  [view, byId("search").value] = [WHOLE, ""];
  choose(null);
};
byId("map").addEventListener("wheel", onWheel, { passive: false });
byId("map").onpointerdown = drag;
addEventListener("resize", drawMap);
choose(null);

// Where the reader is. Each choice is a step in the browser's history, so Back undoes it.
const pane = byId("details");
const place = () => history.state ?? { depth: 0 };
const expanded = () => place().expanded ?? {};
const note = (changes) => history.replaceState({ ...place(), ...changes }, "");

function found(search) {
  const wanted = plain(search.trim());
  const fits = ({ phrase, variants }) => [phrase, ...variants].some((text) => plain(text).includes(wanted));
  return wanted ? bySize.filter(fits) : null;
}

function draw() {
  const { key, group, search = "", scroll = 0 } = place();
  const [chosen, matches] = [byKey.get(key), found(search)];
  const content = chosen ? details(chosen, group) : matches ? results(matches) : overview();
  pane.replaceChildren(...content.filter(Boolean));
  pane.scrollTop = scroll;
  if (byId("search").value !== search) byId("search").value = search;
  for (const button of byId("themes").children) button.ariaPressed = String(button.id === key);
  showOnMap(chosen, matches);
}

/** Take a step. The place that it leaves remembers its scrolling and its focus. */
function go(to) {
  note({ scroll: pane.scrollTop, focus: document.activeElement.id });
  history.pushState({ ...to, depth: place().depth + 1 }, "");
  draw();
}

/** The focus goes to the heading, but stays on a theme, so that Tab reaches the next one. */
function choose(finding, group = undefined, focus = "heading") {
  const isInThemes = byId("themes").contains(document.activeElement);
  go(isInThemes && finding.key === place().key ? {} : { key: finding.key, group, search: place().search });
  if (!isInThemes) byId(focus)?.focus();
}

const back = () => (place().depth ? history.back() : go({}));

/** Show more of a list, and move the focus to the first new row. */
function expand(name, count, first) {
  note({ expanded: { ...expanded(), [name]: count }, scroll: pane.scrollTop });
  draw();
  [...pane.querySelectorAll("[data-place]")]
    .find((element) => element.dataset.place === `${name} ${first}`)
    ?.focus();
}

function onSearch() {
  const search = byId("search").value;
  if (place().key || !place().search) return go({ search });
  note({ search, scroll: 0, expanded: {} }); // further letters are no further steps
  draw();
}

function onKey({ key, target }) {
  const isSearching = target === byId("search");
  if (key === "Enter" && isSearching) {
    const matches = found(target.value) ?? [];
    const exact = matches.find(({ phrase }) => plain(phrase) === plain(target.value.trim()));
    if (matches.length) choose(exact ?? matches[0]);
  } else if (key === "Escape" && isSearching) {
    if (place().search) go({});
  } else if (key === "Escape" && (place().key || place().search)) back();
}

const NOTES = {
  duplicates: "duplicates counted once",
  empty: "empty and left out",
  without_text: "with only a title",
  without_value: `with no ${report.by}`,
  far_dates: `with a ${report.by} far from the rest, and in no trend`,
  without_theme: "in no theme",
};
const notes = Object.entries(report.leftOut).filter(([, count]) => count);
byId("summary").textContent = [
  `${number(report.documents.length)} documents, ${themes.length} themes, ${number(phrases.length)} phrases`,
  ...notes.map(([name, count]) => `${number(count)} ${NOTES[name]}`),
].join(" · ");
byId("themes").append(...themes.map((theme) => row(theme, { id: theme.key })));
byId("search").oninput = onSearch;
byId("whole").onclick = () => (place().key || place().search ? go({}) : look(WHOLE));
addEventListener("keydown", onKey);
addEventListener("popstate", () => {
  draw();
  (byId(place().focus) ?? byId("heading"))?.focus({ preventScroll: true });
});
draw();

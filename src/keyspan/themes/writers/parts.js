// The report, and what the page is drawn from. Strings only ever become text, so markup stays text.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { themes, phrases, groups } = report;
const SHAPES = ["svg", "g", "circle", "line", "text", "rect", "title"];
const byName = new Map(phrases.map((phrase) => [phrase.phrase, phrase]));
const bySize = phrases.toSorted((first, second) => second.documents - first.documents);
themes.forEach((theme, index) => Object.assign(theme, { theme: index, key: `theme-${index}` }));
phrases.forEach((phrase, index) => (phrase.key = `phrase-${index}`));
const byKey = new Map([...themes, ...phrases].map((finding) => [finding.key, finding]));

const number = (value) => value.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Hues are spread evenly, and neighbouring ones differ in lightness too. */
function colour(theme) {
  const count = themes.length;
  const place = theme % 2 ? Math.ceil(count / 2) + (theme - 1) / 2 : theme / 2;
  const shade = count > 6 ? [0, -13, 13][place % 3] : 0;
  return `--hue: ${(250 + (360 * place) / count) % 360}; --shade: ${shade}%`;
}

function make(tag, { onclick, ...attributes } = {}, ...children) {
  const space = SHAPES.includes(tag) ? byId("map").namespaceURI : document.body.namespaceURI;
  const made = document.createElementNS(space, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.onclick = onclick ?? null;
  made.append(...children.flat().filter(Boolean));
  return made;
}

const faint = (text, tag = "span") => make(tag, { class: "faint" }, text);

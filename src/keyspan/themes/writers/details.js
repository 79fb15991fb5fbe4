// The pane beside the map: the findings, what a search found, or one theme or phrase.
const LISTED = 12;
const DOCUMENTS_AT_ONCE = 100;
const groupNumber = (name) => groups.findIndex(([own]) => own === name);
const said = ({ kind, group }) => (group === null ? kind : `distinctive of ${group}`);
const outOf = (count, size) => `${number(count)} of ${number(size)}`;
const withShare = (count, size) => `${outOf(count, size)}${size ? `, ${percent(count / size)}` : ""}`;

// A period of few documents has a share that says little, so its bar is paler and may be cut.
function heights(finding) {
  const shares = finding.counts.map((count, index) => count / (groups[index][1] || 1));
  const trust = groups.map(([, size]) => Math.min(size / 20, 1));
  const most = Math.max(...shares.map((share, index) => share * trust[index])) || 1;
  return shares.map((share, index) => [Math.min(share / most, 1), 0.2 + 0.8 * trust[index]]);
}

function bars(finding, attributes = {}) {
  const bar = ([height, opacity], index) => {
    const title = `${groups[index][0]}: ${withShare(finding.counts[index], groups[index][1])}`;
    const place = { x: index + 0.08, y: 1 - height, width: 0.84, height };
    return make("rect", { ...place, opacity }, make("title", {}, title));
  };
  const frame = { viewBox: `0 0 ${groups.length} 1`, preserveAspectRatio: "none" };
  const style = colour(finding.theme);
  return make("svg", { ...frame, style, ...attributes }, heights(finding).map(bar));
}

/** A named bar for each period or group, with its numbers. It leads to those documents. */
function barRows(finding, chosenGroup) {
  const shares = finding.counts.map((count, index) => count / (groups[index][1] || 1));
  const most = Math.max(...shares) || 1;
  return groups.map(([name, size], index) => {
    const state = {
      id: `group-${index}`,
      style: `${colour(finding.theme)}; --share: ${(100 * shares[index]) / most}%`,
      "aria-pressed": index === chosenGroup,
      onclick: () => choose(finding, index === chosenGroup ? undefined : index, `group-${index}`),
    };
    const numbers = faint(withShare(finding.counts[index], size));
    return make("button", { class: "bar", ...state }, make("span", {}, name), numbers);
  });
}

/** With a group, the row has that group's own numbers, and leads to its own documents. */
function row(finding, { group, id = `row-${finding.key}-${group}`, ...state } = {}, ...more) {
  const arrow = { rising: " ↑", falling: " ↓" }[finding.trends[0]?.kind] ?? "";
  const count =
    group === undefined
      ? number(finding.documents) + arrow
      : outOf(finding.counts[group], groups[group][1]);
  const onclick = () => choose(finding, group);
  return make(
    "button",
    { class: "row", id, style: colour(finding.theme), onclick, ...state },
    make("span", { class: "name" }, finding.name ?? finding.phrase),
    ...more,
    faint(count),
  );
}

/** The first few, and a button for more. `expanded` remembers how many, for the way back. */
function listed(name, items, draw, atOnce, label) {
  const shown = Math.max(expanded()[name] ?? 0, atOnce.first);
  const onclick = () => expand(name, shown + atOnce.more, shown);
  const drawn = items.slice(0, shown).map(draw);
  drawn.forEach((element, index) => (element.dataset.place = `${name} ${index}`));
  return [drawn, items.length > shown && make("button", { class: "more", onclick }, label)];
}

function section(title, items, draw) {
  if (!items.length) return [];
  const atOnce = { first: LISTED, more: items.length };
  const [rows, more] = listed(title, items, draw, atOnce, `All ${number(items.length)}`);
  return [make("h3", {}, title), ...rows, more];
}

const heading = (text) => make("h2", { id: "heading", tabindex: -1 }, text);

function overview() {
  if (groups.length < 2) {
    const why = groups.length ? `All documents are of ${groups[0][0]}, so there are no trends. ` : "";
    return [faint(`${why}Choose a theme or a phrase to see its documents.`, "p")];
  }
  const found = phrases
    .flatMap((phrase) => phrase.trends.map((trend) => ({ phrase, ...trend })))
    .sort((first, second) => first.q - second.q);
  const draw = ({ phrase, group }) =>
    group === null ? row(phrase, {}, bars(phrase)) : row(phrase, { group: groupNumber(group) });
  const distinctive = groups.map(([name]) => `distinctive of ${name}`);
  const sections = (report.inTime ? ["rising", "falling"] : distinctive).flatMap((title) => {
    const own = found.filter((trend) => said(trend) === title);
    return section(title[0].toUpperCase() + title.slice(1), own, draw);
  });
  const span = report.inTime ? `, ${groups[0][0]} to ${groups.at(-1)[0]}` : "";
  const test = report.inTime ? "Cochran and Armitage's test" : "Fisher's exact test";
  const verdict = found.length ? "About one in twenty may be chance." : "Chance explains them all.";
  return [
    heading(`By ${report.by}${span}`),
    faint(`Each phrase's share of the documents, by ${test}. ${verdict}`, "p"),
    ...sections,
  ];
}

function results(found) {
  const rows = section("Found", found, (phrase) => row(phrase));
  return rows.length ? rows : [faint("No phrase has that.", "p")];
}

function source(place) {
  const [title, doi, group, id] = report.documents[place];
  const href = `https://doi.org/${encodeURIComponent(doi).replaceAll("%2F", "/")}`;
  const link = doi ? make("a", { href, target: "_blank", rel: "noreferrer" }, title) : title;
  return make("li", { title: id, tabindex: -1 }, link, faint(` ${groups[group]?.[0] ?? ""}`));
}

function figures(finding, group) {
  const isMeant = (trend) => group === undefined || trend.group === groups[group][0];
  const trends = finding.trends.filter(isMeant).map((trend) => `; ${said(trend)} (q = ${trend.q})`);
  if (group === undefined) {
    const share = percent(finding.documents / report.documents.length);
    return `${number(finding.documents)} documents, ${share}${trends.join("")}`;
  }
  const [[name, size], count] = [groups[group], finding.counts[group]];
  const rest = withShare(sum(finding.counts) - count, sum(groups.map(([, own]) => own)) - size);
  return `In ${name}: ${withShare(count, size)}. In the rest: ${rest}${trends.join("")}`;
}

function details(finding, group) {
  const places = finding.examples.filter(
    (place) => group === undefined || report.documents[place][2] === group,
  );
  const atOnce = { first: DOCUMENTS_AT_ONCE, more: DOCUMENTS_AT_ONCE };
  const [documents, more] = listed("documents", places, source, atOnce, "More documents");
  const ends = report.inTime && groups.length > 1 && [groups[0], groups.at(-1)];
  const rows = groups.length > 1 ? barRows(finding, group) : [];
  const isOpen = document.activeElement.matches(".bar");
  const folded = make("details", isOpen ? { open: "" } : {}, make("summary", {}, "The numbers"), rows);
  const periods = ends && [
    bars(finding, { class: "chart" }),
    make("div", { class: "ends" }, ends.map(([name]) => faint(name))),
    folded,
  ];
  const whose = group === undefined ? "Documents" : `Documents of ${groups[group][0]}`;
  return [
    make("button", { id: "back", onclick: back }, "← Back"),
    heading(finding.name ?? finding.phrase),
    finding.variants?.length && faint(`Also ${finding.variants.join(", ")}`, "p"),
    make("p", { id: "figures" }, figures(finding, group)),
    ...(periods || (rows.length > LISTED ? [folded] : rows)),
    ...(finding.phrase
      ? section("Theme", [themes[finding.theme]], (theme) => row(theme))
      : section("Phrases", finding.phrases, (name) => row(byName.get(name)))),
    make("h3", {}, `${whose}, the most typical first`),
    make("ol", {}, documents),
    more,
  ];
}

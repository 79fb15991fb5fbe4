// The view of frequent tags, of tags that occur together, and of tags by a column.

import { get } from "./api.js";
import { byId, element, offer, rounded, shaded, span } from "./dom.js";
import { announce, project, queued, typeClass } from "./workbench.js";

const CONTROLS = ["amount", "down", "across", "column", "of"];
const control = (name) => byId(`overview-${name}`);
const showTagged = (...tags) => announce("go", { view: "documents", tags });
const largest = (values) => values.reduce((most, one) => Math.max(most, one), 0);

function frequent({ type, tags, values }) {
  const bar = (tag, at) => {
    const properties = { className: "bar", onclick: () => showTagged(tag) };
    const made = element("button", properties, span("name", tag), span("", rounded(values[at])));
    return shaded(made, values[at] / values[0]);
  };
  const heading = element("h3", {}, type ?? "No type");
  return element("div", { className: `card ${typeClass(type)}` }, heading, tags.map(bar));
}

function fill(table, { rows, columns, values, totals }, onChoice) {
  const most = largest(values.flat());
  const cell = (value, row, column) => {
    if (!value) return element("td");
    const onclick = () => onChoice(row, column);
    const content = onChoice ? element("button", { onclick }, rounded(value)) : rounded(value);
    return shaded(element("td", { className: "heat" }, content), value / most);
  };
  const total = (value) =>
    shaded(element("td", { className: "total" }, rounded(value)), value / largest(totals));
  const line = (row, at) => [
    element("th", { scope: "row" }, row || "(empty)"),
    totals && total(totals[at]),
    ...values[at].map((value, column) => cell(value, row, columns[column])),
  ];
  const names = ["", ...(totals ? ["All"] : []), ...columns];
  const head = names.map((name) => element("th", { scope: "col" }, name));
  table.replaceChildren(...[head, ...rows.map(line)].map((cells) => element("tr", {}, cells)));
}

const figures = () =>
  get("api/overview", Object.fromEntries(CONTROLS.map((name) => [name, control(name).value])));

async function draw() {
  const { frequent: types, together, grouped } = await figures();
  byId("frequent").replaceChildren(...types.map(frequent));
  fill(byId("together"), together, showTagged);
  byId("by-column").hidden = !grouped;
  if (!grouped) return;
  fill(byId("grouped"), grouped);
  const { rows, groups } = grouped;
  byId("groups-shown").textContent =
    rows.length < groups ? `The largest ${rows.length} of ${rounded(groups)} groups.` : "";
}

export async function show() {
  const { columns, amounts, frequent: used } = await get("api/overview");
  byId("no-tags").hidden = used.length > 0;
  byId("figures").hidden = !used.length;
  const types = used.map(({ type }) => [type ?? "", type ?? "No type"]);
  const place = (at) => types.findIndex(([type]) => type === project.types[at]);
  offer(control("amount"), [["", "documents"], ...amounts.map((one) => [one, `sum of ${one}`])]);
  offer(control("down"), types, place(1));
  offer(control("across"), types, place(0));
  offer(control("of"), types, place(0));
  offer(control("column"), columns.map((name) => [name, name]));
  await draw();
}

for (const name of CONTROLS) control(name).onchange = queued(draw);

// The view of the figures: the commonest tags of each type, and a table to pivot.

import { exportFile, Unread } from "./files.js";
import { table } from "./loading.js";
import {
  Conditions,
  counted,
  Field,
  html,
  nameOf,
  nothing,
  number,
  Select,
  typeClass,
} from "./parts.js";
import { go, move } from "./route.js";
import { state } from "./store.js";

const ON_A_CARD = 8;
const MOST = { rows: 50, columns: 24 };

const share = (value, most) => ({
  "--share": `${100 * Math.min(Math.abs(value) / (most || 1), 1)}%`,
});
const largest = (values) => values.reduce((most, one) => Math.max(most, Math.abs(one)), 0);
const figure = (value, { amount }) => number(value, amount ? 2 : 0);
const showDocuments = ({ where }, ...more) =>
  go("documents", { only: "", where: [...where, ...more] });
const only = (condition) => move({ where: [...state.route.where, condition] }, true);

function question() {
  const { route, status } = state;
  const known = (name, otherwise) =>
    status.dimensions.includes(name) || name === "" ? name : otherwise;
  const [item, problem] = status.settings.roles;
  return {
    rows: known(route.rows, item) || "tags",
    columns: known(route.columns, problem) ?? "",
    amount: status.amounts.includes(route.amount) ? route.amount : "",
    where: route.where,
  };
}

function Card({ rows, title }) {
  const { amount, where } = question();
  const own = table(rows, { rows, amount, where, most_rows: ON_A_CARD });
  if (!own?.rows?.count) return null;
  const { names, totals, count } = own.rows;
  const bar = (name, at) => html`
    <button class="bar" style=${share(totals[at], largest(totals))} onClick=${() => showDocuments(own.question, [rows, ...name])}>
      <span class="name" title=${nameOf(name)}>${nameOf(name)}</span><span>${figure(totals[at], own.question)}</span>
    </button>`;
  const all = () => (
    move({ rows, columns: "" }, true),
    document.getElementById("pivot-controls").scrollIntoView()
  );
  return html`<div class="card ${typeClass(rows)} ${own.stale ? "stale" : ""}">
    <h3 class="name">${title}</h3>
    ${names.map(bar)}
    <p><button class="link" onClick=${all}>${names.length} of ${number(count)}. List all</button></p>
  </div>`;
}

function Table({ own }) {
  const { rows, columns, cells, question: asked } = own;
  const most = largest(cells?.flat() ?? []);
  const condition = (side, names) => [asked[side], ...names];
  const header = (scope, side, names) => html`<th scope=${scope}>
    <button class="link" title="Only the documents with ${nameOf(names)}" onClick=${() => only(condition(side, names))}>${nameOf(names)}</button>
  </th>`;
  const cell = (kind, value, scale, ...conditions) =>
    value || kind === "total"
      ? html`<td class=${kind} style=${share(value, scale)}><button onClick=${() => showDocuments(asked, ...conditions)}>${figure(value, asked)}</button></td>`
      : html`<td></td>`;
  const line = (names, row) => html`<tr>
    ${header("row", "rows", names)}${cell("total", rows.totals[row], largest(rows.totals), condition("rows", names))}
    ${cells?.[row].map((value, at) => cell("heat", value, most, condition("rows", names), condition("columns", columns.names[at])))}
  </tr>`;
  return html`<div class="scroll"><table id="pivot" class=${own.stale ? "stale" : ""}>
    <thead><tr><th scope="col">${rows.headers.join(", ")}</th><th scope="col">All</th>${columns?.names.map((names) => header("col", "columns", names))}</tr></thead>
    <tbody>${rows.names.map(line)}</tbody>
    <tfoot><tr>
      <th scope="row">All</th>${cell("total", own.total, Infinity)}
      ${columns?.names.map((names, at) => cell("total", columns.totals[at], largest(columns.totals), condition("columns", names)))}
    </tr></tfoot>
  </table></div>`;
}

function Shown({ side, own }) {
  const { names, count, in_time: inTime } = own[side];
  if (names.length === count) return `All ${number(count)} ${side}. `;
  const more = () =>
    move({ [`most_${side}`]: Math.min(4 * names.length, side === "rows" ? 2000 : 200) });
  const which = inTime
    ? "the latest"
    : own.columns
      ? "those with the largest cells"
      : "the largest";
  return html`${number(names.length)} of ${number(count)} ${side}: ${which}. <button onClick=${more}>More ${side}</button> `;
}

export function View() {
  const { route, status } = state;
  const asked = question();
  const most = (side) =>
    Math.min(Math.max(Math.trunc(route[`most_${side}`]) || MOST[side], 1), 2000);
  const searches = { row_search: route.search ?? "", column_search: route.column_search ?? "" };
  const own = table(" pivot", {
    ...asked,
    ...searches,
    most_rows: most("rows"),
    most_columns: most("columns"),
  });
  const set = (name, isStep) => (value) => move({ [name]: value }, isStep);
  const amounts = [["", "Count documents"], ...status.amounts.map((one) => [one, `Sum ${one}`])];
  return html`<main id="overview">
    <div class="wrap toolbar">
      <${Select} id="overview-amount" label="What to count" value=${asked.amount} choices=${amounts} onChoice=${set("amount", true)} />
      ${own?.rows && html`<span id="overview-total">${counted(own.documents, "document")}${own.question.amount && `, with ${own.question.amount} ${figure(own.total, own.question)}`}</span>`}
      ${own?.lacking > 0 && html`<span id="lacking" class="faint">${number(own.lacking)} of them have no ${own.question.amount}</span>`}
      ${own?.denying > 0 && html`<span id="denying" class="faint">${number(own.denying)} of them deny a term, which is not counted</span>`}
      <${Conditions} />
    </div>
    <${Unread} />
    ${!status.terms.accepted && nothing("Accept some terms, and this page counts them.")}
    <div id="frequent" class="cards">
      ${status.settings.types.map((type) => html`<${Card} key=${type} rows=${type} title=${type} />`)}
      <${Card} rows="triples" title="Item, problem, action" />
      <${Card} rows="denied tags" title="Denied, and not counted" />
    </div>
    <div id="pivot-controls" class="wrap toolbar">
      <${Select} id="overview-rows" label="Rows" value=${asked.rows} choices=${status.dimensions} onChoice=${set("rows", true)} />
      <${Field} class="search" type="search" label="Search the rows" placeholder="Search rows  /" value=${route.search} onText=${set("search")} />
      by
      <${Select} id="overview-columns" label="Columns" value=${asked.columns} choices=${[["", "nothing"], ...status.dimensions]} onChoice=${set("columns", true)} />
      ${asked.columns && html`<${Field} type="search" label="Search the columns" placeholder="Search columns" value=${route.column_search} onText=${set("column_search")} />`}
      <button onClick=${() => exportFile("pivot", { ...asked, ...searches })}>pivot.csv</button>
    </div>
    ${own?.error && html`<p class="error">${own.error}</p>`}
    ${
      own?.rows &&
      html`
      <p id="shown" class="faint"><${Shown} side="rows" own=${own} />${own.columns && html`<${Shown} side="columns" own=${own} />`}</p>
      <${Table} own=${own} />
      <p class="faint hint">
        Click a figure for its documents, or a name to keep only those that have it. A document counts once in each cell and total, so cells need not add up. Two types meet wherever a document has both; triples are linked.
      </p>`
    }
  </main>`;
}

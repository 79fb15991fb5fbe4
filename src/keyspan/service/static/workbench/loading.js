// Fetching what the route needs: a list, the open item and the next ones, or tables.

import { get, send } from "../api.js";
import { move } from "./route.js";
import { say, state, update } from "./store.js";

const AHEAD = 2;
const asked = new Set();
let clock = 0; // orders answers and this tab's own changes
let lastChange = 0;

export const keyOf = (id, view = state.route.view) => `${view}/${id}`;
export const isPending = (key) => state.queue.some((one) => one.key === key);
export const touch = (item) => Object.assign(item, { touched: ++clock });
export const noteChange = () => (lastChange = ++clock);
export const filterOf = ({ only, search, where }) => only ?? (search || where.length ? "" : "open");

const queryOf = (route) => ({
  search: route.search ?? "",
  only: filterOf(route),
  where: route.where,
});
// It changes with every change to the project, whoever made it.
const revision = () => `${state.status.history[0]?.[0]} ${state.status.training.learned_from}`;

/** The route's list, once it has come. */
export function list() {
  const own = state.lists[state.route.view];
  return own?.query === JSON.stringify(queryOf(state.route)) ? own : undefined;
}

/** The item that is both highlighted and open. */
export const current = () =>
  list()?.ids.includes(state.route.at) ? state.items[keyOf(state.route.at)] : undefined;

export async function refresh() {
  const status = await get("api/status");
  update({ status, offline: "" });
}

/** Once at a time. A failure is tried again at the next poll, unless it is a refusal. */
async function load(name, work, refused = () => {}) {
  if (asked.has(name) || state.offline) return;
  asked.add(name);
  state.loading++;
  try {
    await work();
  } catch (error) {
    if ([0, 503].includes(error.status)) state.offline = error.message;
    else refused(error);
  }
  asked.delete(name);
  update({ loading: state.loading - 1 });
}

/** `seen` is the version that a change will name: the listed one, and never one that came later. */
function receive(key, data, since, isSeen) {
  const item = (state.items[key] ??= { key });
  const isShown = item.id !== undefined;
  if (isShown && (isPending(key) || item.touched > since)) return;
  if (isSeen || item.seen === undefined) item.seen = state.drafts[key]?.version ?? data.version;
  if (item.version !== data.version && !data.revision) item.revision = undefined;
  Object.assign(item, data);
}

/** Fetch all anew, but keep it on the screen meanwhile: the user may be typing in it. */
export function reload() {
  for (const own of Object.values(state.lists)) own.isStale = true;
  for (const item of Object.values(state.items)) item.revision = undefined;
}

/** List a term just above the open one, so that the walk goes on from there. */
export async function enlist(id) {
  receive(keyOf(id, "terms"), await get(`api/terms/${id}`), ++clock, true);
  const ids = state.lists.terms?.ids;
  if (ids && !ids.includes(id)) ids.splice(Math.max(ids.indexOf(state.route.at), 0), 0, id);
}

/** Forget a term that this tab has taken back. */
export function unlist(id) {
  const ids = state.lists.terms?.ids ?? [];
  const place = ids.indexOf(id);
  if (place >= 0) ids.splice(place, 1);
  delete state.items[keyOf(id, "terms")];
  const isOpen = state.route.view === "terms" && state.route.at === id;
  if (isOpen) move({ at: ids[place] ?? ids.at(-1) });
}

export function extend(side) {
  const { view } = state.route;
  const own = list();
  if (!own?.[side]) return;
  const row = own.ends[side];
  const stop = () => (own[side] = false);
  load(
    `${view} ${own.query} ${side}`,
    async () => {
      const since = ++clock;
      const page = await send("POST", `api/${view}/list`, { ...JSON.parse(own.query), row, side });
      const added = page.rows.filter(({ id }) => !own.ids.includes(id));
      for (const one of added) receive(keyOf(one.id, view), one, since, true);
      const ids = added.map(({ id }) => id);
      own.ids = side === "after" ? [...own.ids, ...ids] : [...ids, ...own.ids];
      own.ends[side] = page.rows.at(side === "after" ? -1 : 0)?.id;
      own[side] = page[side] && page.rows.length > 0;
    },
    stop,
  );
}

function loadList({ view, at }, query) {
  const isWanted = () =>
    view === state.route.view && query === JSON.stringify(queryOf(state.route));
  const refused = (error) => {
    if (isWanted()) state.lists[view] = { query, ids: [], ends: {}, total: 0, missing: at };
    say(error.message, true);
  };
  load(
    `${view} list`,
    async () => {
      const since = ++clock;
      const { rows, ...page } = await send("POST", `api/${view}/list`, {
        ...JSON.parse(query),
        row: at,
      });
      // A list from before this tab's last change would pass that change off as another tab's.
      const hasMoved = list()?.ids.includes(state.route.at) && state.route.at !== at;
      if (!isWanted() || hasMoved || lastChange > since || state.queue.length) return;
      for (const row of rows) receive(keyOf(row.id, view), row, since, true);
      const ids = rows.map(({ id }) => id);
      const ends = { before: ids[0], after: ids.at(-1) };
      state.lists[view] = { ...page, query, ids, ends, missing: at };
    },
    refused,
  );
}

function loadItem(key) {
  const [item, wanted] = [state.items[key], revision()];
  if (item.revision === wanted || isPending(key)) return;
  const refused = (error) => Object.assign(item, { revision: wanted, gone: error.message });
  load(
    key,
    async () => {
      const since = ++clock;
      const data = await get(`api/${key}`);
      // What is on offer must not change under the user's finger.
      const stays = item === current() && item.revision && item.version === data.version;
      const kept = stays && !item.gone ? { suggested: item.suggested, phrases: item.phrases } : {};
      receive(key, { ...data, ...kept, revision: wanted, gone: undefined }, since, false);
    },
    refused,
  );
}

/** A table of the overview. While a newer one is on its way, this is the last, marked `stale`. */
export function table(name, question) {
  const wanted = `${revision()} ${JSON.stringify(question)}`;
  const own = state.tables[name];
  if (own?.wanted === wanted) return own;
  const refused = (error) => (state.tables[name] = { wanted, error: error.message });
  load(
    `table ${name}`,
    async () => {
      state.tables[name] = { wanted, question, ...(await send("POST", "api/pivot", question)) };
    },
    refused,
  );
  return own && { ...own, stale: true };
}

/** After each update. */
export function loadWhatIsMissing() {
  const { route } = state;
  if (!state.status || !["terms", "documents"].includes(route.view)) return;
  const own = list();
  const place = own?.ids.indexOf(route.at);
  const lacksRow = !own || (place < 0 && route.at !== undefined && own.missing !== route.at);
  if ((lacksRow || own.isStale) && !state.queue.length) loadList(route, JSON.stringify(queryOf(route)));
  if (lacksRow) return;
  if (place < 0) return own.ids.length && move({ at: own.ids.includes(own.start) ? own.start : own.ids[0] });
  for (const id of own.ids.slice(place, place + 1 + AHEAD)) loadItem(keyOf(id));
  if (place > own.ids.length - 20) extend("after");
  if (place < 10) extend("before");
}

export function step(rows) {
  const ids = list()?.ids ?? [];
  const at = ids[ids.indexOf(state.route.at) + rows];
  if (at !== undefined) move({ at });
  return at !== undefined;
}

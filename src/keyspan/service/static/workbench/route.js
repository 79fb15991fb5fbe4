// The view, its search and filters, and the place in its list, which all stand in the address.

import { state, update } from "./store.js";

export const VIEWS = {
  terms: "Terms",
  documents: "Documents",
  overview: "Overview",
  files: "In and out",
};

export function readRoute() {
  const query = new URLSearchParams(location.search);
  const route = Object.fromEntries(query);
  const view = Object.hasOwn(VIEWS, route.view) ? route.view : "terms";
  const at = /^\d{1,9}$/.test(route.at) ? Number(route.at) : undefined;
  const where = query.getAll("where").map((one) => one.split("\t"));
  update({ route: { ...route, view, at, where }, cursor: -1, lists: {} });
}

/** Change the route. Back returns from a step, but not from each row or letter. */
export function move(changes, isStep = false) {
  show({ ...state.route, ...changes }, isStep);
}

/** Turn to a view: as it was left, unless `route` says otherwise. */
export function go(view, route = state.places[view]) {
  if (view !== state.route.view) delete state.lists[view];
  show({ where: [], ...route, view }, true);
}

function show(route, isStep) {
  const { where, ...others } = route;
  const pairs = Object.entries(others).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams([...pairs, ...where.map((one) => ["where", one.join("\t")])]);
  const address = `?${query}${location.hash}`;
  try {
    history[isStep && `?${query}` !== location.search ? "pushState" : "replaceState"](
      null,
      "",
      address,
    );
  } catch {
    // Browsers limit how often the address may change, and the next change makes up for it.
  }
  const isSame = route.view === state.route.view && route.at === state.route.at;
  const places = { ...state.places, [route.view]: route };
  update({ route, places, cursor: isSame ? state.cursor : -1 });
}

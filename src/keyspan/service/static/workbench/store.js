// All that the page knows. The views only draw it, and everything changes it through `update`.

const KEPT = ["drafts", "queue", "undo", "redo", "places"]; // these outlive a reload of the tab
const listeners = [];

export const state = {
  status: null,
  route: {},
  places: {}, // each view's last route
  lists: {},
  items: {}, // terms and documents, by keys such as "terms/12"
  tables: {},
  drafts: {}, // edits that are not sent yet, by the same keys
  queue: [], // changes that are not confirmed yet
  undo: [],
  redo: [],
  cursor: -1, // the chosen spelling or phrase
  lostField: false, // whether keys are ignored, since they were meant for a field that is gone
  uploads: [],
  fields: {},
  dialog: null,
  message: null,
  working: [],
  loading: 0,
  offline: "",
};

export const subscribe = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) {
    try {
      listener();
    } catch (error) {
      reportError(error); // a view that cannot be drawn must not stop the saving
    }
  }
}

/** From now on, keep this tab's unsaved work. Another project may later have the same address. */
export function keep(project) {
  Object.assign(state, JSON.parse(sessionStorage.getItem(project) ?? "{}"));
  addEventListener("pagehide", store);
  subscribe(store);

  function store() {
    const kept = Object.fromEntries(KEPT.map((name) => [name, state[name]]));
    try {
      sessionStorage.setItem(project, JSON.stringify(kept));
    } catch {
      // With the storage full, leaving the page still asks first.
    }
  }
}

let fading;

/** An error stays until it is dismissed, and a later one joins it. */
export function say(text, isError = false) {
  const earlier = state.message?.isError ? state.message.lines : [];
  if (earlier.length && text && !isError) return;
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => update({ message: null }), 5000);
  const lines = [...earlier.filter((one) => one !== text).slice(-3), text];
  update({ message: text ? { lines, isError } : null });
}

/** Long work, which the page names until it is done. Gives undefined if it fails. */
export async function working(name, work) {
  update({ working: [...state.working, name] });
  try {
    return await work();
  } catch (error) {
    say(error.message, true);
  } finally {
    update({ working: state.working.toSpliced(state.working.indexOf(name), 1) });
  }
}

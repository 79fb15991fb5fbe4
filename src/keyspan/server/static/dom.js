// Building elements. Strings only ever become text nodes, so markup in them stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child || child === 0) made.append(child);
  return made;
}

export const span = (className, ...children) => element("span", { className }, ...children);
export const key = (name) => element("kbd", {}, String(name));
export const nothing = (text) => element("p", { className: "nothing" }, text);
export const rounded = (value) => Math.round(value).toLocaleString("en");
export const counted = (count, noun) => `${rounded(count)} ${noun}${count === 1 ? "" : "s"}`;

export function shaded(made, share) {
  made.style.setProperty("--share", `${100 * Math.max(share || 0, 0)}%`);
  return made;
}

/** Choices are [value, label]. The choice stays if it is still offered. */
export function offer(select, choices, initial = 0) {
  const earlier = select.options.length ? select.value : null;
  select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  const kept = choices.findIndex(([value]) => value === earlier);
  select.selectedIndex = kept < 0 ? Math.max(Math.min(initial, choices.length - 1), 0) : kept;
}

export function onEnter(input, action) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
}

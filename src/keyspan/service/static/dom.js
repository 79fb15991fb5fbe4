// Building elements. Strings only ever become text nodes, so markup in them stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child || child === 0) made.append(child);
  return made;
}

export const span = (className, ...children) => element("span", { className }, ...children);

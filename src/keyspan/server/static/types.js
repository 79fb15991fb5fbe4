// The dialog that renames, adds and removes types.

import { send } from "./api.js";
import { byId, element } from "./dom.js";
import { announce, change, project, queued } from "./workbench.js";

let version;

function addRow(was = null) {
  const input = element("input", { value: was ?? "", ariaLabel: "Type", was });
  const onclick = () => input.parentElement.remove();
  const remove = element("button", { type: "button", onclick }, "Remove");
  byId("type-rows").append(element("div", { className: "line" }, input, remove));
  return input;
}

export function editTypes() {
  version = project.types_version;
  byId("type-rows").replaceChildren();
  project.types.forEach((type) => addRow(type));
  byId("types").showModal();
}

async function save() {
  const types = [...byId("type-rows").querySelectorAll("input")]
    .filter(({ was, value }) => was || value.trim())
    .map(({ was, value }) => ({ was, name: value }));
  await change(() => send("PUT", "api/types", { version, types }));
  announce("go", { view: "terms" });
}

byId("edit-types").onclick = editTypes;
byId("add-type").onclick = () => addRow().focus();
byId("cancel-types").onclick = () => byId("types").close();
byId("types").querySelector("form").onsubmit = queued(save);

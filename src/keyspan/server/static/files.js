// The view that imports and exports. Its work can take a while, so it keeps out of the queue.

import { download, upload } from "./api.js";
import { byId, counted } from "./dom.js";
import { act, refresh, say } from "./workbench.js";

async function report(control, work) {
  control.disabled = true;
  say("Working…");
  try {
    say(await work());
  } catch (error) {
    say(error.message, true);
  }
  control.disabled = false;
  act(refresh);
}

function onFiles(input, send) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    report(input, async () => {
      const outcomes = [];
      for (const file of files) outcomes.push(`${file.name}: ${await send(file)}.`);
      return outcomes.join(" ");
    });
  };
}

for (const button of document.querySelectorAll("[data-export]")) {
  const { export: what, part = "all" } = button.dataset;
  const parameters = () => ({ part, with_tags: byId("with-tags").checked });
  button.onclick = () =>
    report(button, async () => `Saved ${await download(`api/export/${what}`, parameters())}.`);
}
onFiles(byId("import-vocabulary"), async (file) => {
  const { forms } = await upload("api/import/vocabulary", file);
  return `imported ${counted(forms, "spelling")}`;
});
onFiles(byId("import-documents"), async (file) => {
  const parameters = { text_field: byId("text-field").value.trim() };
  const { added, known } = await upload("api/import/documents", file, parameters);
  return `added ${counted(added, "document")}, had ${counted(known, "document")} already`;
});

// The page of `keyspan serve`: it highlights whatever is typed or pasted.

import { send } from "./api.js";
import { byId, element, span } from "./dom.js";
import { pieces } from "./marks.js";

let latest = 0;
let typing;

function draw(given, phrases) {
  const strength = (own) => (own.some((one) => one.selected) ? "selected" : "weak");
  for (const field of ["title", "text"]) {
    const marked = pieces(given[field], field, phrases).map(([text, own]) =>
      own.length ? element("mark", { className: strength(own) }, text) : text,
    );
    byId(`marked-${field}`).replaceChildren(...marked);
  }
  const item = (one) => {
    const about = `${one.present ? "" : "not in the text · "}${one.score.toFixed(2)}`;
    const className = one.present ? strength([one]) : "absent";
    return element("li", { className }, one.phrase, span("count", about));
  };
  byId("phrases").replaceChildren(...phrases.map(item));
}

async function update() {
  const turn = ++latest;
  const given = { title: byId("title").value, text: byId("text").value };
  const answer = await send("POST", "v1/extract", { documents: [given] }).catch((error) => error);
  if (turn !== latest) return;
  byId("message").textContent = answer.message ?? answer.warnings?.join(" ") ?? "";
  byId("result").hidden = !answer.results;
  if (answer.results) draw(given, answer.results[0].keyphrases);
}

document.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(update, 250);
});

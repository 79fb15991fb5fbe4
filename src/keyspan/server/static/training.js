// The state of the model, and its score as the labels grow.

import { send } from "./api.js";
import { byId, counted } from "./dom.js";
import { change, events, project, queued } from "./workbench.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [30, 310, 8, 100];

export const retrain = () => change(() => send("POST", "api/retrain"));

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function chart(rounds) {
  const most = rounds.at(-1).documents;
  const x = (documents) => LEFT + ((RIGHT - LEFT) * documents) / most;
  const y = (score) => BOTTOM - ((BOTTOM - TOP) * score) / 100;
  const grid = [0, 50, 100].flatMap((score) => [
    shape("line", { x1: LEFT, x2: RIGHT, y1: y(score), y2: y(score) }),
    shape("text", { x: LEFT - 6, y: y(score) + 4 }, score),
  ]);
  const curves = ["starting_score", "score"].flatMap((name) => {
    const points = rounds.map((round) => [x(round.documents), y(round[name])]);
    const dots = points.map(([cx, cy]) => shape("circle", { class: name, cx, cy, r: 2.5 }));
    return [shape("polyline", { class: name, points: points.join(" ") }), ...dots];
  });
  return [...grid, ...curves, shape("text", { x: RIGHT, y: BOTTOM + 15 }, counted(most, "label"))];
}

events.addEventListener("status", () => {
  const { method, learned_from: learned, running, error, rounds } = project.training;
  const source = learned ? `trained on ${counted(learned, "document")}` : "not yet on your labels";
  byId("training-state").textContent =
    error || `Suggestions come from the ${method}, ${source}.${running ? " Training…" : ""}`;
  byId("training-state").className = error ? "error" : "";
  byId("scores").hidden = !rounds.length;
  if (!rounds.length) return;
  byId("chart").replaceChildren(...chart(rounds));
  byId("score").textContent = rounds.at(-1).score.toFixed(0);
  byId("starting-score").textContent = rounds.at(-1).starting_score.toFixed(0);
});
byId("retrain").onclick = queued(retrain);

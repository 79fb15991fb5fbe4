// The state of the model, and its score as the reviews grow.

import { send } from "../api.js";
import { refresh } from "./loading.js";
import { counted, html, kbd } from "./parts.js";
import { state, working } from "./store.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [30, 310, 8, 100];

export const retrain = () =>
  working("Starting to train", () => send("POST", "api/retrain").then(refresh));

function Chart({ rounds }) {
  const last = rounds.at(-1);
  const x = (documents) => LEFT + ((RIGHT - LEFT) * documents) / last.documents;
  const y = (score) => BOTTOM - ((BOTTOM - TOP) * score) / 100;
  const curve = (name) => {
    const points = rounds.map((round) => [x(round.documents), y(round[name])]);
    return html`<polyline class=${name} points=${points.join(" ")} />
      ${points.map(([cx, cy]) => html`<circle class=${name} cx=${cx} cy=${cy} r="2.5" />`)}`;
  };
  return html`<figure>
    <svg id="chart" viewBox="0 0 320 120" role="img" aria-label="F1 as the reviews grow">
      ${[0, 50, 100].map(
        (score) => html`
        <line x1=${LEFT} x2=${RIGHT} y1=${y(score)} y2=${y(score)} /><text x=${LEFT - 6} y=${y(score) + 4}>${score}</text>`,
      )}
      ${curve("starting_score")}${curve("score")}
      <text x=${RIGHT} y=${BOTTOM + 15}>${counted(last.documents, "reviewed document")}</text>
    </svg>
    <figcaption>
      <div class="wrap">
        <b class="score">━ trained: ${last.score.toFixed(0)}</b>
        <b class="starting_score">┅ at the start: ${last.starting_score.toFixed(0)}</b>
      </div>
      <span class="faint">
        F1 is 100 when the suggestions are all of your phrases and no others. It is measured on held-out documents whose suggestions you corrected.
      </span>
    </figcaption>
  </figure>`;
}

export function Training() {
  const { method, learned_from: learned, running, error, rounds } = state.status.training;
  const source = learned
    ? `trained on ${counted(learned, "document")}`
    : "not yet trained on your reviews";
  return html`<div class="training card">
    <div>
      <p id="training-state" class=${error ? "error" : ""}>${error || `Suggestions come from the ${method}, ${source}.${running ? " Training…" : ""}`}</p>
      <button onClick=${retrain}>${kbd("r")}Retrain now</button>
    </div>
    ${rounds.length > 0 && html`<${Chart} rounds=${rounds} />`}
  </div>`;
}

// The map of the phrases, which can be dragged and zoomed.
const MARGIN = 45;
const NEIGHBOURS = 24;
const WHOLE = { scale: 1, x: 0, y: 0 };
const map = { view: WHOLE, chosen: null, lit: null }; // `lit` has the phrases that stand out

function neighbours(phrase) {
  const index = phrases.indexOf(phrase);
  const own = report.links.filter(([first, second]) => first === index || second === index);
  const strongest = own.sort((first, second) => second[2] - first[2]).slice(0, NEIGHBOURS);
  return strongest.map(([first, second]) => phrases[first === index ? second : first]);
}

function placeOf({ x, y }, view = map.view) {
  const { clientWidth: width, clientHeight: height } = byId("map");
  return [
    view.x + view.scale * (MARGIN + x * (width - 2 * MARGIN)),
    view.y + view.scale * (MARGIN / 2 + y * (height - MARGIN)),
  ];
}

/** The map always fills its frame, so it cannot be dragged out of view. */
function look({ scale, x, y }) {
  const { clientWidth: width, clientHeight: height } = byId("map");
  const inside = (offset, size) => Math.min(Math.max(offset, size * (1 - scale)), 0);
  map.view = { scale, x: inside(x, width), y: inside(y, height) };
  byId("map").classList.toggle("zoomed", scale > 1);
  drawMap();
}

/** Make a theme, a phrase with its neighbours, or the found phrases stand out. */
function showOnMap(chosen, found) {
  const members = () =>
    chosen.phrases?.map((name) => byName.get(name)) ?? [chosen, ...neighbours(chosen)];
  Object.assign(map, { chosen, lit: chosen ? new Set(members()) : found && new Set(found) });
  if (!chosen?.phrase) return look(WHOLE);
  const [x, y] = placeOf(chosen, { ...WHOLE, scale: map.view.scale });
  look({ ...map.view, x: byId("map").clientWidth / 2 - x, y: byId("map").clientHeight / 2 - y });
}

/** The commonest phrases get a label, as far as there is room; so zooming in shows more. */
function drawMap() {
  const { chosen, lit } = map;
  const { clientWidth: width, clientHeight: height } = byId("map");
  const [circles, labels, taken] = [[], [], []];
  for (const phrase of new Set([...(chosen?.phrase ? [chosen] : []), ...bySize])) {
    const [x, y] = placeOf(phrase);
    if (x < 0 || y < 0 || x > width || y > height) continue;
    const weight = Math.sqrt(phrase.documents / bySize[0].documents);
    const [isDim, onclick] = [lit && !lit.has(phrase), () => choose(phrase)];
    const paint = { class: isDim ? "dim" : "", style: colour(phrase.theme), onclick };
    const title = make("title", {}, `${phrase.phrase}: ${number(phrase.documents)}`);
    circles.push(make("circle", { cx: x, cy: y, r: 2.5 + 15 * weight, ...paint }, title));
    const size = 11 + 6 * weight;
    const half = 0.29 * size * phrase.phrase.length + 4;
    const hits = ([left, top, wide]) =>
      Math.abs(left - x) < wide + half && Math.abs(top - y) < size + 5;
    if (isDim || taken.some(hits)) continue;
    taken.push([x, y, half]);
    const place = { x: Math.min(Math.max(x, half), width - half), y: y + size / 3 };
    labels.push(make("text", { ...place, "font-size": size, onclick }, phrase.phrase));
  }
  const line = (other) => {
    const [[x1, y1], [x2, y2]] = [placeOf(chosen), placeOf(other)];
    return make("line", { x1, y1, x2, y2, style: colour(chosen.theme) });
  };
  const lines = chosen?.phrase ? neighbours(chosen).map(line) : [];
  byId("map").replaceChildren(...lines, ...circles, ...labels);
}

function zoom(factor, x = byId("map").clientWidth / 2, y = byId("map").clientHeight / 2) {
  const { view } = map;
  const by = Math.min(Math.max(view.scale * factor, 1), 40) / view.scale;
  look({ scale: view.scale * by, x: x - by * (x - view.x), y: y - by * (y - view.y) });
}

function onWheel(event) {
  event.preventDefault();
  const { left, top } = byId("map").getBoundingClientRect();
  zoom(event.deltaY < 0 ? 1.25 : 0.8, event.clientX - left, event.clientY - top);
}

function drag(down) {
  const [start, dragging] = [map.view, new AbortController()];
  const onMove = ({ clientX, clientY }) => {
    const [x, y] = [clientX - down.clientX, clientY - down.clientY];
    if (Math.hypot(x, y) < 4 && map.view === start) return;
    look({ ...start, x: start.x + x, y: start.y + y });
  };
  addEventListener("pointermove", onMove, { signal: dragging.signal });
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
}

byId("closer").onclick = () => zoom(1.6);
byId("farther").onclick = () => zoom(1 / 1.6);
byId("map").addEventListener("wheel", onWheel, { passive: false });
byId("map").onpointerdown = drag;
new ResizeObserver(() => look(map.view)).observe(byId("map"));

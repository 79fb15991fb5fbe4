// Highlighting phrases in a text, and reading back what the user selects in it.

/** A field's text in pieces, each with the phrases that cover it, longest first. */
export function pieces(text, field, phrases) {
  const characters = Array.from(text); // spans count code points
  const places = phrases
    .flatMap((phrase) => phrase.spans.map((span) => ({ ...span, phrase })))
    .filter((place) => place.field === field)
    .sort((one, other) => other.end - other.start - (one.end - one.start));
  const ends = places.flatMap(({ start, end }) => [start, end]);
  const bounds = [...new Set([0, characters.length, ...ends])].sort((one, other) => one - other);
  const numbers = new Map(bounds.map((bound, number) => [bound, number]));
  const covering = bounds.slice(1).map(() => []);
  for (const { start, end, phrase } of places) {
    for (let piece = numbers.get(start); bounds[piece] < end; piece++) covering[piece].push(phrase);
  }
  return covering.map((own, at) => [characters.slice(bounds[at], bounds[at + 1]).join(""), own]);
}

/** What is selected inside `holder`, widened to whole words. */
export function selectedWords(holder) {
  const selection = getSelection();
  if (selection.isCollapsed) return "";
  const range = selection.getRangeAt(0);
  if (!holder.contains(range.startContainer)) return "";
  const before = new Range();
  before.setStart(holder, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const text = holder.textContent;
  const letter = /(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])[\p{L}\p{N}\p{M}]/u; // of a spaced script
  const inWord = (at) => letter.test(text[at] ?? "");
  let start = before.toString().length;
  let end = Math.min(start + range.toString().length, text.length);
  while (inWord(start) && inWord(start - 1)) start--;
  while (inWord(end - 1) && inWord(end)) end++;
  // A full stop at the start belongs to ".NET", but not to the sentence before.
  const loose = inWord(start - 1)
    ? /^[\s.,;:]+|[\s.,;:]+$/g
    : /^(?:[\s,;:]|\.(?!\p{L}))+|[\s.,;:]+$/gu;
  return text.slice(start, end).replace(/\s+/g, " ").replace(loose, "");
}

// A click on a phrase shows only its documents; a second click shows all again.
let chosen;

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  chosen = button.dataset.phrase === chosen ? undefined : button.dataset.phrase;

  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  const wanted = new Set();
  for (const element of document.querySelectorAll(`[data-phrase="${chosen}"]`)) {
    element.classList.add("chosen");
    wanted.add(element.closest("article"));
  }
  let shown = 0;
  for (const article of document.querySelectorAll("article")) {
    article.hidden = chosen !== undefined && !wanted.has(article);
    if (!article.hidden) shown += 1;
  }
  document.getElementById("shown").textContent = shown.toLocaleString("en");
  document.getElementById("all").hidden = chosen === undefined;
  window.scrollTo(0, 0);
});

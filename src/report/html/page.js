"use strict";
// Conveniences only. All that the report says is in the markup.
const all = (selector, inside = document) => [...inside.querySelectorAll(selector)];
const showControls = (inside) => all("button[hidden], input[hidden]", inside).forEach((it) => (it.hidden = false));
showControls(document);

// The text of a packed card is markup that refute wrote, with all users' text escaped in it.
function unpack({ target: card }) {
  const packed = card.querySelector(":scope > noscript");
  if (packed) packed.outerHTML = packed.textContent;
  showControls(card);
}
document.addEventListener("toggle", unpack, true);

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
});

function reveal(hash) {
  const card = document.getElementById(hash.slice(1));
  for (let fold = card?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  card?.scrollIntoView();
  card?.querySelector("summary")?.focus({ preventScroll: true });
}
reveal(location.hash);

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// The whole input is in the address of the link beside the button.
async function copyInput(button) {
  const address = button.nextElementSibling.href;
  try {
    await navigator.clipboard.writeText(decodeURIComponent(address.slice(address.indexOf(",") + 1)));
    button.textContent = "Copied";
  } catch {
    button.textContent = "Use Save";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// Dims all series but those that are chosen or pointed at.
function highlight(plots, pointedAt) {
  const chosen = all(".legend button", plots).filter((key) => key === pointedAt || key.ariaPressed === "true");
  for (const trace of all("g[data-series]", plots)) {
    const isChosen = chosen.some((key) => key.dataset.series === trace.dataset.series);
    trace.classList.toggle("dim", chosen.length > 0 && !isChosen);
  }
}

document.addEventListener("click", ({ target }) => {
  const [link, key] = [target.closest("a[href^='#']"), target.closest(".legend button")];
  if (link) setTimeout(reveal, 0, link.hash);
  if (target.matches(".copy")) copy(target);
  if (target.matches(".copy-input")) copyInput(target);
  if (key) {
    key.ariaPressed = String(key.ariaPressed !== "true");
    highlight(key.closest(".plots"));
  }
});
for (const type of ["pointerover", "pointerout"]) {
  document.addEventListener(type, ({ target }) => {
    const key = target.closest(".legend button");
    if (key) highlight(key.closest(".plots"), type === "pointerover" ? key : undefined);
  });
}

const filter = document.getElementById("filter");
filter?.addEventListener("input", () => {
  const wanted = filter.value.trim().toLowerCase();
  const problems = all(".problem");
  for (const problem of problems) {
    problem.hidden = !problem.querySelector(".name").textContent.toLowerCase().includes(wanted);
  }
  const isEmpty = problems.every((problem) => problem.hidden);
  document.getElementById("nothing").textContent = isEmpty ? "No problem has that in its id or title." : "";
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && filter && event.target !== filter) {
    event.preventDefault();
    filter.focus();
  }
});

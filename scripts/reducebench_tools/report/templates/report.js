"use strict";

const filters = document.getElementById("filters");

function unfold() {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
}

function applyFilters() {
  const { words, ...tags } = Object.fromEntries(new FormData(filters));
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  // A tag that an element lacks does not hide it: the list of runs belongs to every operator.
  const hasTags = (element) =>
    Object.entries(tags).every(([key, value]) => !value || (element.dataset[key] ?? value) === value);
  const matches = (element, parts) => {
    const text = parts.map((part) => part.textContent).join(" ").toLowerCase();
    return hasTags(element) && wanted.every((word) => text.includes(word));
  };
  for (const figure of document.querySelectorAll("figure")) {
    figure.hidden = !matches(figure, [figure]);
  }
  for (const table of document.querySelectorAll(".table")) {
    const title = table.querySelectorAll("h3");
    const rows = [...table.querySelectorAll("tbody tr")];
    for (const row of rows) row.hidden = !matches(row, [...title, ...row.cells]);
    table.hidden = !hasTags(table) || rows.every((row) => row.hidden);
  }
  // Whoever filters wants to see what is left.
  if (wanted.length || Object.values(tags).some(Boolean)) unfold();
  for (const fold of document.querySelectorAll("section > details")) {
    fold.hidden = !fold.querySelector(".blocks > :not([hidden])");
  }
  for (const section of document.querySelectorAll("section")) {
    section.querySelector(".no-match").hidden = !!section.querySelector(".blocks > :not([hidden])");
  }
}

const alphabet = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => {
    const [x, y] = [a.dataset.order, b.dataset.order];
    if (!x !== !y) return x ? -1 : 1; // cells without a number stay last
    return direction * (x ? x - y : alphabet.compare(a.textContent, b.textContent));
  });
  body.append(...cells.map((cell) => cell.parentNode));
}

// A browser would break a command's line between the hyphens of a flag.
function keepWordsWhole(text) {
  const word = (textContent) => Object.assign(document.createElement("span"), { className: "word", textContent });
  text.replaceWith(...text.data.split(/( +)/).map((part) => (part.trim() ? word(part) : part)));
}

for (const { firstChild } of document.querySelectorAll("article code, td.code")) {
  if (firstChild instanceof Text) keepWordsWhole(firstChild);
}
filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("change", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("reset", () => setTimeout(applyFilters));
window.addEventListener("beforeprint", unfold);
window.addEventListener("pageshow", applyFilters); // a reload restores the form
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

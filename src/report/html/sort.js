// Sorts the class table by the heading that was clicked, and the other way on a second click.
"use strict";
const order = new Intl.Collator(undefined, { numeric: true });
const headings = [...document.querySelectorAll(".sortable thead th")];
headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const text = (row) => row.cells[column].textContent.trim();
    headings.forEach((other) => (other.ariaSort = null));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    body.append(...[...body.rows].sort((one, other) => sign * order.compare(text(one), text(other))));
  });
});

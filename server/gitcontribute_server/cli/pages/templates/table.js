// Searches and sorts the table. A row's open details, if any, are its `details`, and go where it goes.
const body = document.querySelector("tbody");
const rows = [...body.rows];
const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));
const collator = new Intl.Collator("en", { numeric: true });

document.getElementById("search").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().replaceAll("@", "").split(/\s+/);
  for (const row of rows) {
    row.hidden = !words.every((word) => texts.get(row).includes(word));
    if (row.details) row.details.hidden = row.hidden;
  }
  document.getElementById("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});

for (const heading of document.querySelectorAll("thead th")) {
  const isNumber = heading.classList.contains("number");
  const valueOf = (row) => {
    const text = row.cells[heading.cellIndex].textContent.trim();
    return isNumber ? parseFloat(text.replace(/[≥≤,]/g, "")) : text;
  };
  heading.addEventListener("click", () => {
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !isNumber;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    const values = new Map(rows.map((row) => [row, valueOf(row)]));
    rows.sort((first, second) => {
      const [a, b] = [values.get(first), values.get(second)];
      const unknownLast = Number.isNaN(a) - Number.isNaN(b);
      return unknownLast || (ascending ? 1 : -1) * (isNumber ? a - b || 0 : collator.compare(a, b));
    });
    body.replaceChildren();
    for (const row of rows) body.append(row, ...(row.details ? [row.details] : []));
  });
}

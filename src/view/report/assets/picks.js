// Sorts and filters the table of picks. It is written with the worst first.

const pickRows = [...document.querySelectorAll("#picks tbody tr")];
const pickHeadings = [...document.querySelectorAll("#picks th")];
// The pick, its outcome and its cause lead each row.
const [PICK, OUTCOME, CAUSE] = [0, 1, 2];
const cellText = (row, column) => row.cells[column].textContent.trim();

// A number or a text, or nothing for what is unknown.
function sortKey(row, rank, column) {
  if (column === OUTCOME) return rank;
  const text = cellText(row, column);
  if (text === "" || text === "-") return undefined;
  return /^(inf|-?[\d.]+)$/.test(text) ? Number(text.replace("inf", "Infinity")) : text;
}

function sortPicks(column) {
  const sign = pickHeadings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of pickHeadings) heading.ariaSort = null;
  pickHeadings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : `${a}`.localeCompare(b, "en", { numeric: true }));
  const keyed = pickRows.map((row, rank) => ({ row, key: sortKey(row, rank, column) }));
  const known = keyed.filter(({ key }) => key !== undefined).sort((a, b) => sign * compare(a.key, b.key));
  const unknown = keyed.filter(({ key }) => key === undefined);
  document.querySelector("#picks tbody").replaceChildren(...[...known, ...unknown].map(({ row }) => row));
}

// A whole number is a pick's. Any other word must be in the outcome or the cause.
function filterPicks(query) {
  const words = query.toLowerCase().split(/[\s,]+/);
  for (const row of pickRows) {
    const text = `${cellText(row, OUTCOME)} ${cellText(row, CAUSE)}`.toLowerCase();
    row.hidden = !words.every((word) => (/^\d+$/.test(word) ? word === cellText(row, PICK) : text.includes(word)));
  }
  const shown = pickRows.filter((row) => !row.hidden).length;
  document.querySelector("#finder output").textContent = `${shown} of ${pickRows.length}. Click a pick for its charts, or a heading to sort.`;
}

if (pickRows.length) {
  pickHeadings[OUTCOME].ariaSort = "ascending";
  pickHeadings.forEach((heading, column) => heading.addEventListener("click", () => sortPicks(column)));
  document.querySelector("#finder input").addEventListener("input", (event) => filterPicks(event.target.value));
  document.getElementById("finder").hidden = pickRows.length === 1;
  filterPicks("");
}

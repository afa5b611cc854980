// The page is generated with this script, so each element that the script asks for exists.
const tabs = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("nav a")]);
const filter = /** @type {HTMLInputElement} */ (document.querySelector("nav input"));
/** @param {HTMLAnchorElement} tab */
const sectionOf = (tab) => /** @type {HTMLElement} */ (document.getElementById(tab.hash.slice(1)));
/** @param {HTMLElement} section */
const bodyOf = (section) => section.getElementsByTagName("tbody")[0];
/** @type {(section: HTMLElement) => (HTMLTableRowElement & { words?: string })[]} */
const rowsOf = (section) => [...bodyOf(section).rows];

/** @param {string} hash */
function show(hash) {
  const shown = tabs.find((tab) => tab.hash === hash) ?? tabs[0];
  for (const tab of tabs) {
    sectionOf(tab).hidden = tab !== shown;
    tab.setAttribute("aria-current", String(tab === shown));
  }
}

for (const tab of tabs) {
  tab.addEventListener("click", (event) => {
    event.preventDefault();
    history.replaceState(null, "", tab.hash);
    show(tab.hash);
  });
}
show(location.hash);

// A row stays visible if it contains every word. Each tab shows how many of its rows are visible.
filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const tab of tabs) {
    const rows = rowsOf(sectionOf(tab));
    for (const row of rows) {
      const text = row.words ??= [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    tab.getElementsByTagName("span")[0].textContent = String(rows.filter((row) => !row.hidden).length);
  }
});

// Clicking a heading sorts by its column, then reverses the order, then restores the original order.
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
for (const section of tabs.map(sectionOf)) {
  const firstOrder = rowsOf(section);
  const headings = [...section.querySelectorAll("th")];
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const cycle = ["ascending", "descending"];
    if (heading.classList.contains("number")) cycle.reverse();
    const order = cycle[cycle.indexOf(heading.getAttribute("aria-sort") ?? "") + 1];
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    const rows = [...firstOrder];
    if (order) {
      heading.setAttribute("aria-sort", order);
      const sign = order === "ascending" ? 1 : -1;
      /** @param {HTMLTableRowElement} row */
      const text = (row) => row.cells[column].textContent;
      rows.sort((a, b) => sign * collator.compare(text(a), text(b)));
    }
    const body = bodyOf(section);
    body.replaceChildren();
    rows.forEach((row) => body.append(row));
  }));
}

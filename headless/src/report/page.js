// The page is generated with this script, so each element that the script asks for exists.
const tabs = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("nav a")]);
const filter = /** @type {HTMLInputElement} */ (document.querySelector("nav input"));
/** @param {HTMLAnchorElement} tab */
const sectionOf = (tab) => /** @type {HTMLElement} */ (document.getElementById(tab.hash.slice(1)));
/** @type {(section: HTMLElement) => (HTMLElement & { words?: string })[]} */
const itemsOf = (section) => /** @type {HTMLElement[]} */ ([...section.querySelectorAll("tbody tr, .item")]);

/** Shows the section that is, or that holds, the element of a link. @param {string} hash */
function show(hash) {
  const target = document.getElementById(hash.slice(1));
  const shown = tabs.find((tab) => sectionOf(tab).contains(target)) ?? tabs[0];
  for (const tab of tabs) {
    sectionOf(tab).hidden = tab !== shown;
    tab.setAttribute("aria-current", String(tab === shown));
  }
  if (target) shown.scrollIntoView({ block: "nearest", inline: "nearest" });
  target?.scrollIntoView();
}

for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.replaceState(null, "", link.hash);
    show(link.hash);
  });
}
show(location.hash);

// An item stays visible if it contains every word. Each tab shows how many of its items are visible.
filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/).filter((word) => word);
  document.body.classList.toggle("filtered", words.length > 0);
  for (const tab of tabs) {
    let count = 0;
    for (const item of itemsOf(sectionOf(tab))) {
      const parts = () => [item.title, ...[...item.childNodes].map((part) => part.textContent)];
      const text = item.words ??= parts().join(" ").toLowerCase();
      if (!item.classList.toggle("miss", !words.every((word) => text.includes(word)))) count += 1;
    }
    tab.getElementsByTagName("span")[0].textContent = String(count);
  }
  if (words.length > 0) document.querySelectorAll("details").forEach((branch) => branch.open = true);
});

// A touch screen shows no tooltips, so a tap on an object puts its name below the map.
for (const map of document.querySelectorAll("svg")) {
  map.addEventListener("click", ({ target }) => {
    const name = /** @type {Element} */ (target).querySelector(":scope > title")?.textContent;
    /** @type {Element} */ (map.nextElementSibling).textContent = name ?? "";
  });
}

// Clicking a heading sorts by its column, then reverses the order, then restores the original order.
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  const firstOrder = [...body.rows];
  const headings = [...table.querySelectorAll("th")];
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
    body.replaceChildren();
    rows.forEach((row) => body.append(row));
  }));
}

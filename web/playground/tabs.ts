import { byId } from "./dom.js";

const TABS = ["console", "compare", "file"] as const;
export type Tab = (typeof TABS)[number];

const tabOf = (tab: Tab) => byId(`${tab}-tab`, HTMLElement);

export function isShown(tab: Tab): boolean {
  return !byId(tab, HTMLElement).hidden;
}

export function showTab(shown: Tab): void {
  for (const tab of TABS) {
    tabOf(tab).setAttribute("aria-selected", String(tab === shown));
    tabOf(tab).tabIndex = tab === shown ? 0 : -1;
    byId(tab, HTMLElement).hidden = tab !== shown;
  }
}

/** Shows a tab, and on a narrow screen scrolls down to it. */
export function revealTab(tab: Tab): void {
  showTab(tab);
  byId("result-pane", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** Lets the user choose a tab, by pointer or with the arrow keys. */
export function setUpTabs(onChosen: (tab: Tab) => void): void {
  const choose = (tab: Tab) => {
    showTab(tab);
    tabOf(tab).focus();
    onChosen(tab);
  };
  TABS.forEach((tab, at) => {
    tabOf(tab).addEventListener("click", () => choose(tab));
    tabOf(tab).addEventListener("keydown", (event) => {
      const targets: Record<string, number> = {
        ArrowLeft: at - 1,
        ArrowRight: (at + 1) % TABS.length,
        Home: 0,
        End: -1,
      };
      const target = TABS.at(targets[event.key] ?? TABS.length);
      if (!target) return;
      event.preventDefault();
      choose(target);
    });
  });
  showTab("console");
}

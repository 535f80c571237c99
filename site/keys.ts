import { areKeysOn } from "./dialogs/help.tsx";

function visible(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
}

function moveRow(step: number): void {
  const rows = visible("main [data-row]");
  const holder = document.activeElement?.closest("tr, li");
  const at = rows.findIndex((row) => holder?.contains(row));
  rows[at === -1 ? 0 : at + step]?.focus();
}

function mark(): void {
  const near = document.activeElement?.closest("tr, li")?.querySelector<HTMLElement>("button.mark");
  (near ?? visible(".panel button.mark, .page-head button.mark")[0])?.click();
}

/** Whether a key press is free to be a shortcut. */
export function isShortcut(event: KeyboardEvent): boolean {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  return areKeysOn() && !typing && !event.defaultPrevented && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** A view with keys of its own listens on the document, and so hears them first. */
export function startKeys(actions: { search(): unknown; help(): unknown }): void {
  const keys: Record<string, () => unknown> = {
    "/": actions.search,
    "?": actions.help,
    f: () => visible("main input[type=search]")[0]?.focus(),
    j: () => moveRow(1),
    k: () => moveRow(-1),
    m: mark,
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLInputElement && event.target.closest("main")) {
      event.preventDefault();
      event.target.blur();
    }
    if (!isShortcut(event)) return;
    const action = /^[1-9]$/.test(event.key)
      ? () => visible(".tabs a")[Number(event.key) - 1]?.click()
      : keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

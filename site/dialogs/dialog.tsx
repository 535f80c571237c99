import { type ComponentChildren, render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const host = (): HTMLElement => document.getElementById("dialogs") as HTMLElement;

export function closeDialog(): void {
  // Closing before removing gives the focus back to whatever opened it.
  host().querySelector("dialog")?.close();
  render(null, host());
}

export function openDialog(dialog: VNode): void {
  closeDialog();
  render(dialog, host());
}

/** The browser's own modal dialog, which keeps the focus inside. The element with `data-first` gets it first. */
export function Dialog({
  title,
  look,
  unsaved,
  children,
}: {
  title: string;
  look?: string;
  /** It holds unsaved work, so a stray click beside it does not close it. */
  unsaved?: boolean;
  children: ComponentChildren;
}): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[data-first]")?.focus();
    // Escape closes it without us.
    dialog.addEventListener("close", () => dialog.isConnected && closeDialog());
    dialog.addEventListener(
      "mousedown",
      (event) => event.target === dialog && !dialog.dataset.unsaved && closeDialog(),
    );
  }, []);
  return (
    <dialog ref={ref} class={look} data-unsaved={unsaved || undefined} aria-label={title}>
      <div class="dialog-head">
        <h2>{title}</h2>
        <button class="button quiet" type="button" aria-label="Close" onClick={closeDialog}>
          <CloseIcon />
        </button>
      </div>
      {children}
    </dialog>
  );
}

export function CloseIcon(): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d="M4 4l8 8M12 4l-8 8" />
    </svg>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** The clipboard API is missing on plain HTTP, where a selection can still be copied. */
function copyBySelection(text: string, beside: HTMLElement): boolean {
  const area = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
  beside.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  beside.focus();
  return copied;
}

export function CopyButton({ label, text, look = "" }: { label: string; text: string; look?: string }): VNode {
  const [result, setResult] = useState("");
  const copy = async (button: HTMLElement): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setResult("Copied");
    } catch {
      setResult(copyBySelection(text, button) ? "Copied" : "The browser refused");
    }
    setTimeout(setResult, 2000, "");
  };
  return (
    <button class={`button ${look}`} type="button" aria-live="polite" onClick={(event) => copy(event.currentTarget)}>
      {result || label}
    </button>
  );
}

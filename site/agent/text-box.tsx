import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "./connection.ts";

interface Props {
  label: string;
  value: string;
  takesFocus?: boolean;
  onText(text: string): void;
  /** For Ctrl-Enter. */
  onSend?(): void;
}

export function TextBox({ label, value, takesFocus, onText, onSend }: Props): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) box.current?.focus();
  }, [takesFocus]);
  return (
    <label class="text-box">
      <span class="muted">{label}</span>
      <textarea
        ref={box}
        class="field"
        rows={3}
        value={value}
        onInput={(event) => onText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onSend?.()}
      />
    </label>
  );
}

export function Problem({ action }: { action: Action }): VNode | null {
  return action.problem ? (
    <p class="problem" role="alert">
      {action.problem}
    </p>
  ) : null;
}

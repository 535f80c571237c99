import type { ComponentChildren, VNode } from "preact";
import { withOverridesShown } from "../../src/render/wording.ts";
import { highlight, type Span } from "../data/highlight.ts";
import type { OpenText } from "../data/project.ts";

const highlighted = new WeakMap<OpenText, Span[][]>();

export function spansOf(text: OpenText): Span[][] {
  const spans = highlighted.get(text) ?? highlight(text.path, text.lines ?? []);
  highlighted.set(text, spans);
  return spans;
}

export function coloured(spans: Span[] = []): ComponentChildren {
  return spans.map(([text, look], index) =>
    look ? (
      <span key={index} class={look}>
        {withOverridesShown(text)}
      </span>
    ) : (
      withOverridesShown(text)
    ),
  );
}

export interface Remark {
  look?: string;
  flag?: ComponentChildren;
}

interface ExcerptProps {
  text: OpenText;
  /** Ascending. A jump between two is drawn as a break. */
  lines: number[];
  remark(line: number): Remark | undefined;
}

export function Excerpt({ text, lines, remark }: ExcerptProps): VNode {
  const spans = spansOf(text);
  return (
    <div class="code excerpt">
      {lines.map((line, index) => {
        const { look = "", flag } = remark(line) ?? {};
        return (
          <div key={line} class={`line ${look} ${index > 0 && lines[index - 1] !== line - 1 ? "break" : ""}`}>
            <span class="number">{line}</span>
            <span class="text">{coloured(spans[line - 1])}</span>
            {flag && <span class="flags">{flag}</span>}
          </div>
        );
      })}
    </div>
  );
}

/** The lines from `first` to `last` that the text has. */
export function linesBetween({ lines = [] }: OpenText, first: number, last: number): number[] {
  const from = Math.max(1, first);
  return Array.from({ length: Math.max(0, Math.min(last, lines.length) - from + 1) }, (_, index) => from + index);
}

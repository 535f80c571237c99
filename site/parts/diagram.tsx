import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/model/errors.ts";
import { chunkText } from "../data/chunks.ts";
import type { Draw } from "../diagrams/mermaid.entry.ts";
import { CopyButton } from "./copy-button.tsx";

let loading: Promise<Draw> | undefined;
let drawings = 0;

/** The page's policy names this script's hash, so it may run although it is added late. */
async function loadMermaid(): Promise<Draw> {
  const script: HTMLScriptElement & { draw?: Draw } = document.createElement("script");
  script.textContent = await chunkText("mermaid");
  document.head.append(script);
  script.remove();
  if (!script.draw) throw new Error("the browser refused to run Mermaid");
  return script.draw;
}

async function drawn(source: string): Promise<SVGSVGElement> {
  loading ??= loadMermaid();
  const { svg, width } = await (await loading)(`diagram-${drawings++}`, source);
  // The policy refuses style attributes in markup, and allows the same styles when a script sets them.
  const parsed = new DOMParser().parseFromString(svg.replaceAll(' style="', ' data-style="'), "image/svg+xml");
  const root = document.importNode(parsed.documentElement, true) as Element as SVGSVGElement;
  for (const element of [root, ...root.querySelectorAll<SVGElement>("[data-style]")]) {
    element.style.cssText = element.dataset.style ?? "";
  }
  // Smaller than this it cannot be read, so a narrow screen scrolls the frame instead.
  root.style.minWidth = `${width * 0.7}px`;
  return root;
}

interface DiagramProps {
  source: string;
  label: string;
  /** Adds what Mermaid's source cannot say, such as the theme's colours. */
  finish?(svg: SVGSVGElement): void;
}

export function Diagram({ source, label, finish }: DiagramProps): VNode {
  const frame = useRef<HTMLElement>(null);
  const [trouble, setTrouble] = useState("");
  useEffect(() => {
    let wanted = true;
    drawn(source).then(
      (svg) => {
        if (!wanted) return;
        svg.setAttribute("aria-label", label);
        finish?.(svg);
        frame.current?.replaceChildren(svg);
      },
      (error) => setTrouble(messageOf(error)),
    );
    return () => {
      wanted = false;
    };
  }, [source]);
  return (
    <>
      {trouble && <p class="notice bad">The diagram could not be drawn: {trouble}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a frame that scrolls must be reachable by keyboard */}
      <section class="diagram" ref={frame} tabIndex={0} aria-label={label} />
      <div class="card-foot diagram-source">
        <details>
          <summary>Mermaid source</summary>
          <pre>{source}</pre>
        </details>
        <CopyButton label="Copy source" text={source} />
      </div>
    </>
  );
}

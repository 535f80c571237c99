// Marked only parses. We make the elements from its tokens, so no text of an agent's is ever read as HTML.
import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChild, type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { inOrder } from "./in-order.ts";

/** Wraps each block that can take a note. They are numbered in order, from 0. */
export type Passage = (number: number, content: VNode) => VNode;

const decoded = (text: string): string =>
  text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent ?? "",
  );

function link({ href, title, text, tokens }: Tokens.Link): VNode {
  // An agent that reads the document sees the address, so the person does too.
  const address = (href !== text || title) && <span class="muted"> ({[href, title].filter(Boolean).join(" ")})</span>;
  return (
    <>
      {/^https?:\/\//i.test(href) ? (
        <a href={href} target="_blank" rel="noreferrer">
          {inline(tokens)}
        </a>
      ) : (
        inline(tokens)
      )}
      {address}
    </>
  );
}

function inline(tokens: Token[]): ComponentChild[] {
  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "strong":
      case "em":
      case "del":
        return h(token.type, null, inline(token.tokens));
      case "codespan":
        return h("code", null, token.text);
      case "br":
        return h("br", null);
      case "link":
        return link(token);
      case "escape":
        return token.text;
      case "text":
        return token.tokens ? inline(token.tokens) : decoded(token.text);
      default:
        return token.raw;
    }
  });
}

function table({ header, rows }: Tokens.Table): VNode {
  const row = (tag: string, cells: Tokens.TableCell[]): ComponentChild =>
    h("tr", null, ...cells.map((cell) => h(tag, null, inline(cell.tokens))));
  return (
    <table>
      <thead>{row("th", header)}</thead>
      <tbody>{rows.map((cells) => row("td", cells))}</tbody>
    </table>
  );
}

const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed", d: "file" };

function code({ lang, text }: Pick<Tokens.Code, "lang" | "text">): ComponentChildren {
  if (lang !== "diff") return text;
  return text.split(/(?<=\n)/).map((line) => h("span", { class: DIFF_LINES[line.charAt(0)] }, line));
}

const DEEPEST = 50;

function isTooDeep(tokens: Token[], depth = 0): boolean {
  return (
    depth > DEEPEST ||
    (tokens as Tokens.Generic[]).some((token) => isTooDeep(token.tokens ?? token.items ?? [], depth + 1))
  );
}

/** What is nested too deeply for the parser or for the page is shown as it was written. */
function parse(markdown: string): Token[] {
  const asWritten: Token[] = [{ type: "code", raw: markdown, text: markdown }];
  try {
    const tokens = lexer(markdown);
    return isTooDeep(tokens) ? asWritten : tokens;
  } catch {
    return asWritten;
  }
}

export function Markdown({ text, wrap = (_, content) => content }: { text: string; wrap?: Passage }): VNode {
  const all = useMemo(() => parse(inOrder(text)), [text]);
  let count = 0;
  function block(token: MarkedToken, at: number, siblings: MarkedToken[]): ComponentChild {
    switch (token.type) {
      case "space":
      case "checkbox":
        return null;
      case "hr":
        return <hr />;
      case "blockquote":
        return <blockquote>{blocks(token.tokens)}</blockquote>;
      case "list": {
        const items = token.items.map((item) => h("li", null, blocks(item.tokens)));
        return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
      }
      case "heading":
        // The page has the first two levels.
        return wrap(count++, h(`h${Math.min(token.depth + 2, 6)}`, null, inline(token.tokens)) as VNode);
      case "paragraph":
      case "text": {
        const box = siblings[at - 1]?.type === "checkbox" ? siblings[at - 1]?.raw : "";
        return wrap(count++, <p>{[box, inline(token.tokens ?? [token])]}</p>);
      }
      case "table":
        return wrap(count++, table(token));
      default:
        // Raw HTML, comments and definitions too: what is approved must not hold words that nobody saw.
        return wrap(count++, <pre>{token.type === "code" ? code(token) : token.raw.trimEnd()}</pre>);
    }
  }
  const blocks = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(block);
  return <div class="prose">{blocks(all)}</div>;
}

import type { FileEvidence } from "../../model/file-evidence.ts";
import { hashText } from "../../model/hash.ts";
import { pack } from "../../model/int-set.ts";
import type { SourceFunction } from "./functions.ts";
import { type Parsed, parseJavaScript } from "./parse.ts";
import { pointsOf } from "./points.ts";
import type { Points } from "./sites.ts";
import { namePath, walk } from "./walk.ts";

const THROWING_CALL = /^(assert|invariant|reject$)/;

function canThrow({ node }: SourceFunction, text: string): boolean {
  // Most functions have none of these words, and a search costs far less than a walk.
  if (!/throw|assert|invariant|reject/.test(text.slice(node.start, node.end))) return false;
  let found = false;
  walk(node, (each) => {
    found ||= each.type === "ThrowStatement";
    found ||= each.type === "CallExpression" && (namePath(each.callee) ?? []).some((name) => THROWING_CALL.test(name));
    return !found;
  });
  return found;
}

function bodyLineOf({ node }: SourceFunction, lineOf: Parsed["lineOf"]): number {
  const first = node.body?.type === "BlockStatement" ? node.body.body[0] : node.body;
  return lineOf(first?.start ?? node.end - 1);
}

export function outlineOf({ path, text, lineOf }: Parsed, { points, functions, branches }: Points): FileEvidence {
  return {
    path,
    hash: hashText(text),
    listed: false,
    lines: pack(points.map((point) => point.line).filter(Boolean)),
    covered: "",
    loaded: "",
    functionsFrom: "source",
    functions: functions.map((each) => ({
      name: each.name,
      line: each.line,
      endLine: each.endLine,
      bodyLine: bodyLineOf(each, lineOf),
      hash: hashText(text.slice(each.start, each.node.end).replace(/\s+/g, "")).slice(0, 12),
      canThrow: canThrow(each, text),
      executed: false,
    })),
    branches: branches.map((branch) => ({ ...branch, taken: false })),
  };
}

/** A file as the inventory lists it: all that could run, and nothing that did. Throws a ParseError on a syntax error. */
export function outlineJavaScript(path: string, text: string): FileEvidence {
  const parsed = parseJavaScript(path, text);
  return outlineOf(parsed, pointsOf(parsed));
}

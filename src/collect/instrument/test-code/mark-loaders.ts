// Marks the calls through which test code may load or run the product past `import` and `require`.
import type { Node } from "oxc-parser";
import { chainOf, stringOf } from "../../../test-syntax/chains.ts";
import { loadedBy } from "../../../test-syntax/origins.ts";
import { MODULE_LOADER } from "../../../test-syntax/vocabulary/mocking.ts";
import { OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";

const EVALUATES = /^(eval|Function|Script|SourceTextModule|compileFunction|runIn(New|This)?Context)$/;

export function markLoader({ origins, marks }: Context, node: Node): void {
  if ((node.type !== "CallExpression" && node.type !== "NewExpression") || loadedBy(node)) return;
  const { names } = chainOf(node.callee);
  const given = names.at(-1) === "Function" ? node.arguments.at(-1) : node.arguments[0];
  if (!given || given.type === "SpreadElement") return;
  const text = stringOf(given);
  if (EVALUATES.test(names.at(-1) ?? "") && text === undefined) marks.value(given, OP.evaluate);
  if (node.type !== "CallExpression" || node.optional) return;
  const namesModule = node.callee.type === "Identifier" && /^\.\.?\//.test(text ?? "");
  // The call stays as written, as a macro may read it.
  if (namesModule || MODULE_LOADER.test(origins.makerOf(node.callee)?.specifier ?? ""))
    marks.first(node, tell(OP.load));
}

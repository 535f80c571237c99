// How values that were worked out while tests were declared reach a callback's parameters.

import type { Node } from "oxc-parser";
import { type FunctionNode, isFunction } from "../../../source/javascript/walk.ts";
import { chainOf, isLiteral } from "../../../test-syntax/chains.ts";
import type { Declaration } from "../../../test-syntax/declarations.ts";
import { declaredAs } from "../../../test-syntax/tree.ts";
import { TABLE } from "../../../test-syntax/vocabulary/declaring.ts";
import type { Context } from "./context.ts";

export interface Feed {
  callback: FunctionNode;
  /** The expressions by whose end its parameters are settled. */
  feeders: Node[];
}

export function feedOf(context: Context, { call, body, table }: Declaration): Feed | undefined {
  const callback = body ?? (call.arguments[1] && declaredAs(context.tree.bindingOf(call.arguments[1])));
  if (!callback || !isFunction(callback)) return undefined;
  if (table.length > 0) return { callback, feeders: table.filter((cell) => !isLiteral(cell)) };

  // The values were given earlier, to `test.extend({ … })` or to a kept `test.each(…)`. The title is read after those.
  const { root } = chainOf(call);
  const origin = context.origins.of(root);
  const maker = origin ? undefined : declaredAs(context.tree.bindingOf(root));
  const isExtended = origin ? context.targetOf(origin.specifier) : maker;
  const hasTable = maker && TABLE.test(chainOf(maker).names.at(-1) ?? "");
  const isFed = hasTable || (isExtended && callback.params[0]?.type === "ObjectPattern");
  return isFed ? { callback, feeders: call.arguments.slice(0, 1) } : undefined;
}

import type { Node } from "oxc-parser";
import type { Edit } from "../../mutant.ts";
import { harmlessWhen, type Place } from "../operator.ts";

function below(link: Node): Node | undefined {
  if (link.type === "MemberExpression") return link.object;
  if (link.type === "CallExpression") return link.callee;
  return link.type === "TSNonNullExpression" ? link.expression : undefined;
}

/** Each `?.` of a chain made plain. The whole chain is the site, as a part of one does not short-circuit the rest. */
export function* optionalChain(chain: Node, { parent, source }: Place): Iterable<Edit> {
  if (chain.type !== "ChainExpression") return;
  // There the chain is a reference, which a switch would turn into a value.
  if (parent?.type === "UnaryExpression" && parent.operator === "delete") return;
  if (parent?.type === "CallExpression" && chain.end <= parent.callee.end) return;

  for (let link: Node | undefined = chain.expression; link; link = below(link)) {
    const object = below(link);
    if (!object || !("optional" in link) || !link.optional) continue;
    const rest = source({ start: object.end, end: link.end });
    if (!/^\s*\?\./.test(rest)) continue;
    const dot = link.type === "MemberExpression" && !link.computed ? "." : "";
    const keepsThis = link.type === "MemberExpression" || object.type === "Identifier";
    const harmless = keepsThis ? harmlessWhen("present", object) : undefined;
    yield {
      operator: "optional-chain",
      start: link.start,
      end: link.end,
      replacement: source(object) + rest.replace("?.", dot),
      subject: source(object),
      site: { form: "expression", start: chain.start, end: chain.end, harmless },
    };
  }
}

// The name of a call, for the anonymous functions that are passed to it.
import type { CallExpression, NewExpression, Node } from "oxc-parser";
import { labelOf } from "../../model/anonymous.ts";
import { keyName, namePath, unwrap } from "./walk.ts";

type Call = CallExpression | NewExpression;

function stringIn({ arguments: [first] }: Call): string | undefined {
  const node = first && unwrap(first);
  if (node?.type === "TemplateLiteral") {
    const holes = node.expressions.map((each) => `\${${namePath(each)?.join(".") ?? "…"}}`);
    return labelOf(node.quasis.map(({ value }, at) => value.raw + (holes[at] ?? "")).join(""));
  }
  if (node?.type !== "Literal") return undefined;
  if ("regex" in node) return labelOf(node.regex.pattern) && `/${node.regex.pattern}/`;
  return typeof node.value === "string" ? labelOf(node.value) : undefined;
}

/** What a method is called on. Other links of a chain are left out, so that adding one renames nothing. */
function receiverOf(expression: Node): string[] {
  const node = unwrap(expression);
  if (node.type !== "CallExpression") return namePath(node) ?? [];
  const callee = unwrap(node.callee);
  const below = callee.type === "MemberExpression" ? receiverOf(callee.object) : [];
  const isSibling = node.arguments.slice(1).some(({ type }) => type !== "Literal");
  const isSubject = !isSibling && stringIn(node) !== undefined && !below.at(-1)?.endsWith(")");
  const own = isSubject ? callName(node, below) : undefined;
  return own ? [own] : below;
}

function callName(call: Call, receiver?: string[]): string | undefined {
  const callee = unwrap(call.callee);
  const key = callee.type === "MemberExpression" ? keyName(callee.property, callee.computed) : undefined;
  const path =
    callee.type === "MemberExpression" && key !== undefined
      ? [...(receiver ?? receiverOf(callee.object)), key]
      : namePath(callee);
  const [first] = call.arguments;
  const label = stringIn(call) ?? (first && namePath(first)?.join(".")) ?? "";
  return path && `${call.type === "NewExpression" ? "new " : ""}${path.join(".")}(${label})`;
}

/** `app.get("/pay")`, `program.command("build").action()`. Inside `outer`, a call with no string is only a wrapper. */
export function contextIn(call: Call, outer: string | undefined): string | undefined {
  const own = callName(call);
  return outer === undefined || own?.includes('("') ? own : outer;
}

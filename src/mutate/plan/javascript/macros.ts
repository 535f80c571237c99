// Vue's and Svelte's compilers look for certain calls in certain places, and refuse a switch around them. The fallback
// would find each of those switches by halving; knowing them ahead saves that.
import type { Node } from "oxc-parser";
import { unwrap } from "../../../source/javascript/walk.ts";

const HAS_MACROS = /\.(vue|svelte)(\.[jt]s)?$/;
const MACRO =
  /^(\$(state|state\.raw|derived|derived\.by|bindable)|define(Props|Emits|Expose|Options|Model|Slots)|withDefaults)[(<]/;
const READS_ITS_ARGUMENTS = /^define(Model|Options)[(<]/;

function callIn(node: Node): Node {
  if (node.type === "ExpressionStatement") return callIn(node.expression);
  return node.type === "AssignmentExpression" || node.type === "AssignmentPattern" ? unwrap(node.right) : unwrap(node);
}

/** Whether the edits that are made of this node can have no switch. */
export function isMacroUse(path: string, text: string, node: Node, parent: Node | undefined): boolean {
  const isCall = (call: Node | undefined, name: RegExp): boolean =>
    call?.type === "CallExpression" && name.test(text.slice(call.start, call.callee.end + 1));
  return HAS_MACROS.test(path) && (isCall(callIn(node), MACRO) || isCall(parent, READS_ITS_ARGUMENTS));
}

// A test that ends only when a callback comes has checked that it comes.
import type { Node } from "oxc-parser";
import { namePath } from "../source/javascript/walk.ts";
import { chainOf } from "./chains.ts";
import type { TestFile } from "./test-file.ts";
import { type Binding, declaredAs, type Tree } from "./tree.ts";
import { SCHEDULES } from "./vocabulary/asserting.ts";

/** A promise's `resolve`, or what may be a test's `done`. */
function endsWaiting({ tree, declarations }: TestFile, binding: Binding): boolean {
  const { within, id, isParameter } = binding;
  if (!isParameter || !within) {
    const made = declaredAs(binding);
    return (
      made?.type === "CallExpression" && chainOf(made).names.at(-1) === "withResolvers" && binding.name !== "reject"
    );
  }
  const { parent } = tree.useOf(within);
  if (parent?.type === "NewExpression" && namePath(parent.callee)?.join() === "Promise")
    return within.params[0] === id && tree.useOf(parent).parent?.type !== "ExpressionStatement";
  const declaration = parent && declarations.get(parent);
  return declaration?.kind === "test" && declaration.table.length === 0 && within.params.at(-1) === id;
}

/** Whether a function gets into other hands than a timer's, itself or by a callback that calls it. */
function isHandedOver(tree: Tree, node: Node, home: Node | undefined): boolean {
  const { parent, child } = tree.useOf(node);
  if (parent?.type !== "CallExpression")
    return parent?.type !== "MemberExpression" && parent?.type !== "AwaitExpression";
  if (parent.callee !== child && !SCHEDULES.test(chainOf(parent.callee).names.at(-1) ?? "")) return true;
  const caller = tree.functionAround(parent);
  return caller !== undefined && caller !== home && isHandedOver(tree, caller, home);
}

/** Each place where the function that ends a wait is handed to other code, or called back by it. */
export function waitsIn(file: TestFile): Node[] {
  return file.tree.bindings
    .filter((binding) => endsWaiting(file, binding))
    .flatMap(({ reads, within }) => reads.filter((id) => isHandedOver(file.tree, id, within)));
}

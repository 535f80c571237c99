import type { Node } from "oxc-parser";
import { isFunction, unwrap, walk } from "../../source/javascript/walk.ts";
import { chainOf } from "../chains.ts";
import type { TestFile } from "../test-file.ts";
import { contains, declaredAs } from "../tree.ts";

const LOGIC =
  /^(If|For(In|Of)?|While|Switch|Throw)Statement$|^(Conditional|Binary|Logical)Expression$|^TemplateLiteral$/;
const WORKS_ON_DATA =
  /^(reduce|filter|find|some|every|sort|map|replace|split|slice|trim|includes|test|toFixed|to\w+Case)$/;

/** Whether a function or class of the test's has logic of its own, as against setting the product up or calling it. */
export function mayBeCopy({ tree, origins }: TestFile, definition: Node): boolean {
  const isImport = (node: Node): boolean => origins.makerOf(node) !== undefined;
  if ("superClass" in definition && definition.superClass && isImport(definition.superClass)) return false;
  const givesInstance = (node: Node): boolean => {
    const given = node.type === "ReturnStatement" ? node.argument : isFunction(node) ? node.body : null;
    const value = given && (declaredAs(tree.bindingOf(unwrap(given))) ?? unwrap(given));
    return value?.type === "NewExpression" && isImport(value.callee);
  };
  let hasLogic = false;
  walk(definition, (node, parent) => {
    hasLogic ||= LOGIC.test(node.type);
    hasLogic ||=
      node.type === "CallExpression" && WORKS_ON_DATA.test(chainOf(node).names.at(-1) ?? "") && !isImport(node);
    // A callback that it hands to the product is input.
    return !(isFunction(node) && parent?.type === "CallExpression" && isImport(parent.callee));
  });
  return hasLogic && !contains(definition, givesInstance);
}

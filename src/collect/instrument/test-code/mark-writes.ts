// Marks where the variables that tests share get their values, so that the probe can tell whether the product had a part.

import type { Node } from "oxc-parser";
import { isFunction, unwrap } from "../../../source/javascript/walk.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { type Binding, targetsOf } from "../../../test-syntax/tree.ts";
import { OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";
import { feedOf } from "./tables.ts";

/** Variables that outlive a test: those of the top level and of functions that declare tests. */
export function sharedVariables(context: Context): Map<Binding, number> {
  const { tree, origins, declarations, module } = context;
  const declaring = new Set([...declarations.keys()].flatMap((call) => tree.ancestorsOf(call)));
  const tabled = new Set([...declarations.values()].map((each) => feedOf(context, each)?.callback));
  const shared = new Map<Binding, number>();
  for (const binding of tree.bindings) {
    const { declaration, within, isParameter, id, name } = binding;
    const parent = tree.parentOf(declaration);
    const init =
      declaration.type === "VariableDeclarator" &&
      parent?.type === "VariableDeclaration" &&
      parent.kind === "const" &&
      declaration.init;
    const isFixed = init
      ? isFunction(unwrap(init)) || unwrap(init).type === "Literal"
      : !isParameter && isFunction(declaration);
    if (isFixed && !within) module.own.push(name);
    if (isFixed || origins.of(id) || /Specifier$|^CatchClause$/.test(declaration.type)) continue;
    if (!within || declaring.has(within) || (isParameter && tabled.has(within)))
      shared.set(binding, module.variables.push(within ? "" : name) - 1);
  }
  return shared;
}

export function writeMarker(context: Context, indexOf: (id: Node) => number | undefined): (node: Node) => void {
  const { tree, declarations, marks } = context;
  const fed = new Set<Node | undefined>(
    [...declarations.values()].map((each) => each.body ?? feedOf(context, each)?.callback),
  );
  const writes = (pattern: Node | null): string[] =>
    targetsOf(pattern).flatMap((id) =>
      indexOf(id) === undefined ? [] : tell(OP.write, indexOf(id), (id as { name: string }).name),
    );

  return (node) => {
    const parent = tree.parentOf(node);
    if (node.type === "VariableDeclaration") {
      const code = node.declarations
        .flatMap((each) => (each.init || parent?.type.startsWith("For") ? writes(each.id) : []))
        .join();
      const statement = parent?.type === "ExportNamedDeclaration" ? parent : node;
      if (!code) return;
      if (parent?.type === "ForOfStatement" || parent?.type === "ForInStatement" || parent?.type === "ForStatement") {
        if (parent.body !== node) marks.atStart(parent, code);
      } else if (/^(Program|BlockStatement)$/.test(tree.parentOf(statement)?.type ?? "")) marks.after(statement, code);
    } else if (node.type === "ClassDeclaration" && node.id && indexOf(node.id) !== undefined) {
      const statics = node.body.body.map((each) => each.type === "PropertyDefinition" && each.static && each.value);
      for (const value of [node.superClass, ...statics]) {
        if (
          value &&
          !isFunction(unwrap(value)) &&
          value.type !== "ClassExpression" &&
          !/^\$/.test(chainOf(value).names[0] ?? "")
        )
          marks.value(value, OP.write, indexOf(node.id));
      }
    } else if (node.type === "AssignmentExpression" || node.type === "UpdateExpression") {
      for (const id of targetsOf(node.type === "UpdateExpression" ? node.argument : node.left)) {
        if (indexOf(id) === undefined) continue;
        marks.value(node, OP.write, indexOf(id));
        // `kept ??= total()` reads it too.
        if (node.operator !== "=") marks.first(node, tell(OP.read, indexOf(id)));
      }
    } else if (isFunction(node)) {
      const code = node.params.flatMap(writes).join();
      if (code && !fed.has(node)) marks.atStart(node, code);
    }
    // At the call, so that these marks are outside those that read the table.
    const declaration = declarations.get(node);
    const { callback, feeders = [] } = (declaration && feedOf(context, declaration)) ?? {};
    for (const index of callback?.params.flatMap(targetsOf).flatMap((id) => indexOf(id) ?? []) ?? []) {
      for (const feeder of feeders) marks.value(feeder, OP.write, index);
    }
  };
}

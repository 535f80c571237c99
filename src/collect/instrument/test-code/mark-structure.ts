// Marks where tests, describe bodies, hooks and shared fixtures begin.

import type { Node } from "oxc-parser";
import { isDirective, isErased, isFunction, keyName, unwrap } from "../../../source/javascript/walk.ts";
import { chainOf, stringOf } from "../../../test-syntax/chains.ts";
import { type Declaration, hookIn, lineageOf } from "../../../test-syntax/declarations.ts";
import { notesOf } from "../../../test-syntax/notes.ts";
import { contains, declaredAs } from "../../../test-syntax/tree.ts";
import { EXTENDS } from "../../../test-syntax/vocabulary/declaring.ts";
import { OP } from "../../probe/protocol.ts";
import { firstStatement } from "../edits.ts";
import type { TestSite } from "../plans.ts";
import { type Context, tell } from "./context.ts";
import { typesIn } from "./type-tests.ts";

function markSteps({ marks }: Context, statements: readonly Node[], from = 0): void {
  for (const each of statements) {
    const runs = !isErased(each) && !isDirective(each) && !/^(Import|Function|ExportAll)Declaration$/.test(each.type);
    if (runs && each.start >= from) marks.before(each, tell(OP.statement));
  }
}

export function markDeclarations(context: Context): Map<Declaration, TestSite> {
  const tests = new Map<Declaration, TestSite>();
  const { tree, origins, declarations, marks, plan } = context;
  const first = firstStatement(tree.program);
  if (first) marks.before(first, tell(OP.top));
  markSteps(context, tree.program.body, first?.start);

  const notes = notesOf(tree, declarations);
  for (const declaration of declarations.values()) {
    const { kind, call, body } = declaration;
    if (kind === "describe") {
      if (body && call.arguments.some((each) => unwrap(each) === body)) marks.value(body, OP.describe);
      if (body?.body?.type === "BlockStatement") markSteps(context, body.body.body);
      continue;
    }
    const lineage = lineageOf(declaration);
    if (body && declaration.parent && /\bbdd\b/.test(origins.of(chainOf(call).root)?.specifier ?? ""))
      marks.first(call, tell(OP.declare, plan.tests.length));
    // A table's row comes first, and is no fixture.
    const takesFixtures = body?.params
      .slice(declaration.table.length > 0 ? 1 : 0)
      .some((each) => each.type === "ObjectPattern");
    if (body) marks.atStart(body, tell(OP.body, plan.tests.length, takesFixtures ? "1" : "0"));
    const site: TestSite = {
      expects: [],
      line: tree.lineOf(call.start),
      endLine: tree.lineOf(call.end - 1),
      titles: lineage.map((each) => (each.table.length > 0 ? null : each.title)),
      types: body && typesIn(context, body),
      waivers: lineage.flatMap((each) => notes.get(each)?.waivers ?? []),
      claims: lineage.flatMap((each) => notes.get(each)?.claims ?? []),
    };
    plan.tests.push(site);
    tests.set(declaration, site);
  }
  return tests;
}

/** `[setUp, { scope: "file" }]`, or `.extend("name", { scope: "worker" }, setUp)`. */
function sharedFixture(node: Node): Node | undefined {
  const isExtend = node.type === "CallExpression" && EXTENDS.test(chainOf(node.callee).names.at(-1) ?? "");
  const members = node.type === "ArrayExpression" ? node.elements : isExtend ? node.arguments : [];
  const isShared = (each: Node | null): boolean =>
    each?.type === "ObjectExpression" &&
    each.properties.some(
      (one) =>
        one.type === "Property" &&
        keyName(one.key, one.computed) === "scope" &&
        /^(file|worker)$/.test(stringOf(one.value) ?? ""),
    );
  return members.some(isShared) ? (members.find((each) => each && isFunction(each)) ?? undefined) : undefined;
}

/** Whether a hook leaves something for the test, on the context or on `this`. */
function fillsContext({ tree }: Context, hook: Node): boolean {
  const isContext = (root: Node): boolean =>
    root.type === "ThisExpression" || tree.bindingOf(root)?.declaration === hook;
  const fills = (node: Node): boolean =>
    node.type === "AssignmentExpression"
      ? isContext(chainOf(node.left).root)
      : node.type === "CallExpression" && node.arguments.some(isContext);
  return contains(hook, fills, true);
}

export function markStructure(context: Context, node: Node): void {
  const { tree, origins, marks } = context;
  const fixture = sharedFixture(node);
  if (fixture && isFunction(fixture)) marks.atStart(fixture, tell(OP.fixture));
  const hook = context.plan.tests.length === 0 && hookIn(node, origins);
  if (hook && !fillsContext(context, declaredAs(tree.bindingOf(hook)) ?? hook)) marks.value(hook, OP.hook);
}

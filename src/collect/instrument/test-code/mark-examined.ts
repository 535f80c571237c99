// Notes what each test's assertions are about, and marks what the run must show before it is taken for a stand-in.
import type { Node } from "oxc-parser";
import { isDirective, isErased } from "../../../source/javascript/walk.ts";
import type { Assertion } from "../../../test-syntax/assertions.ts";
import { type Declaration, declarationAround } from "../../../test-syntax/declarations.ts";
import { type OwnValues, ownValuesOf } from "../../../test-syntax/own-values/own-values.ts";
import { Statements } from "../../../test-syntax/own-values/statements.ts";
import { mayGoUnreached } from "../../../test-syntax/reach.ts";
import { OP } from "../../probe/protocol.ts";
import type { TestSite } from "../plans.ts";
import { type Context, tell } from "./context.ts";

function markOwnValues({ marks }: Context, statements: Statements, body: Node, own: OwnValues): void {
  function markStatement(node: Node): void {
    const code = tell(OP.ownStatement, own.mustBeQuiet(node) ? 1 : 0);
    if (!statements.isSequence(node)) {
      if (node === body) marks.first(node, code);
      else if (!isErased(node) && !isDirective(node)) marks.before(node, code);
    } else if (node.type === "BlockStatement") node.body.forEach(markStatement);
    else if (node.type === "TryStatement") [node.block, node.finalizer as Node].forEach(markStatement);
  }
  markStatement(body);
  for (const [mock, calls] of own.mocks) marks.value(mock, OP.ownMock, calls);
}

export function markExamined(context: Context, tests: Map<Declaration, TestSite>): void {
  const { tree, declarations, recogniser, sites, guards } = context;
  const inTests = new Map<Declaration | undefined, Map<Node, Assertion>>();
  for (const node of sites.keys()) {
    const test = declarationAround(tree, declarations, node);
    inTests.set(test, (inTests.get(test) ?? new Map()).set(node, recogniser.assertionAt(node)));
  }
  const statements = new Statements(context);
  for (const [test, site] of tests) {
    const assertions = inTests.get(test);
    const { body } = test;
    if (!assertions || !body?.body) continue;
    for (const [node, assertion] of assertions)
      if (!mayGoUnreached(context, node, assertion, body)) site.expects.push(sites.get(node) as number);
    const own = ownValuesOf(context, statements, test, assertions);
    if (!own) continue;
    // A copy of the logic has its own `if (…) throw`.
    const inside = [...guards].flatMap(([node, index]) => (own.includes(statements.around(node).node) ? index : []));
    site.ownValues = {
      assertions: [...inside, ...[...assertions.keys()].map((node) => sites.get(node) as number)],
      copies: own.copies,
    };
    markOwnValues(context, statements, body.body, own);
  }
}

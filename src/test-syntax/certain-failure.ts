// A statement of Go or Python that fails its test whatever the product does. No runner reports one as an assertion.
import type { Node } from "web-tree-sitter";
import { endLineOf, lineOf, statementsOf } from "../source/languages/language.ts";
import { parseTree } from "../source/tree-sitter.ts";
import { canOnlyFail } from "./python/assertions.ts";

const FAILING_METHOD = /^(Fatalf?|Errorf?|Fail(Now)?)$/;
/** After one of these the next statement may be left out. A `defer` may recover from a panic that the test expects. */
const LEAVING = ["return_statement", "defer_statement", "goto_statement"];
const SKIPS = /\b(skip|xfail|importorskip)\w*\(/i;

interface Context {
  /** What a Go test calls its `*testing.T`. The product's logger may have an `Error` too. */
  t?: string;
  failedAt: number;
}

const isConstant = (node: Node | null): boolean => node?.descendantsOfType("identifier").length === 0;

function functionFails(node: Node | undefined, failedAt: number): boolean {
  const [parameter] = statementsOf(node?.childForFieldName("parameters"));
  return blockFails(node?.childForFieldName("body"), { t: parameter?.childForFieldName("name")?.text, failedAt });
}

function blockFails(block: Node | null | undefined, context: Context): boolean {
  const statements = statementsOf(block).flatMap((each) =>
    each.type === "statement_list" ? statementsOf(each) : each,
  );
  for (const statement of statements) {
    if (statementFails(statement, context)) return true;
    if (statement.descendantsOfType(LEAVING).length > 0 || SKIPS.test(statement.text)) return false;
  }
  return false;
}

function statementFails(statement: Node, context: Context): boolean {
  const { t, failedAt } = context;
  const node = (statement.type === "expression_statement" && statement.firstNamedChild) || statement;
  const hasFailedHere = lineOf(node) <= failedAt && failedAt <= endLineOf(node);
  if (node.type === "if_statement") {
    const isTaken = hasFailedHere && isConstant(node.childForFieldName("condition"));
    return isTaken && blockFails(node.childForFieldName("consequence"), context);
  }
  if (node.type !== "call_expression") return canOnlyFail(node);
  const [receiver = "", method = ""] = node.childForFieldName("function")?.text.split(".") ?? [];
  const [, ...others] = statementsOf(node.childForFieldName("arguments"));
  if (receiver === t) return method === "Run" ? functionFails(others[0], failedAt) : FAILING_METHOD.test(method);
  return receiver === "panic" || (/^(assert|require)$/.test(receiver) && hasFailedHere && others.every(isConstant));
}

/** Of the test that is declared at `line`, and was seen to fail at `failedAt`. False for any other language. */
export async function hasCertainFailure(path: string, text: string, line: number, failedAt = 0): Promise<boolean> {
  const tree = /\.(go|py)$/.test(path) ? await parseTree(path, text) : undefined;
  try {
    const test = tree?.rootNode
      .descendantsOfType(["function_declaration", "function_definition"])
      .find((each) => lineOf(each) <= line && line <= endLineOf(each));
    return functionFails(test, failedAt);
  } finally {
    tree?.delete();
  }
}

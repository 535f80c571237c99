// Reads a `_test.go` file, and marks where its tests begin and wait. No mark adds a line.
import type { Node } from "web-tree-sitter";
import { readTestFile, type TestFile } from "../../../collect/assemble/test-files.ts";
import { endLineOf, lineOf } from "../../../source/languages/language.ts";
import { parseTree } from "../../../source/tree-sitter.ts";
import { type GoTestFunction, goTestsIn, packageNameIn } from "../../../test-syntax/go-tests.ts";
import type { Notes } from "../../../test-syntax/notes.ts";

export interface DeclaredTest extends Notes {
  name: string;
  kind: GoTestFunction["kind"];
  line: number;
  endLine: number;
}

export interface GoTestFile {
  path: string;
  facts: TestFile["facts"];
  /** Its package's name. */
  clause: string;
  text: string;
  marked: string;
  tests: DeclaredTest[];
  /** It has a TestMain or an init function, on which the other files' tests may depend. */
  setsUp: boolean;
}

interface Mark {
  start: number;
  end: number;
  text: string;
}

const at = (start: number, text: string): Mark => ({ start, end: start, text });

function marksOfTest({ name, kind, body, parameter }: GoTestFunction): Mark[] {
  const inBody = body.startIndex + 1;
  if (kind === "TestMain") return [at(inBody, '__plRecord("main", "-"); defer __plExit(0);')];
  if (!parameter) return [at(inBody, `defer __plExample("${name}")();`)];
  const given = parameter.childForFieldName("name");
  const isNamed = given !== null && given.text !== "_";
  const t = isNamed ? given.text : "__plT";
  const naming = { start: parameter.startIndex, end: given?.endIndex ?? parameter.startIndex, text: `${t} ` };
  return [...(isNamed ? [] : [naming]), at(inBody, `if ${t} != nil { __plBegin(${t}, "${name}") };`)];
}

function marksOfCall(call: Node): Mark[] {
  const callee = call.childForFieldName("function");
  const receiver = callee?.childForFieldName("operand");
  if (receiver?.type !== "identifier") return [];
  const method = callee?.childForFieldName("field")?.text;
  const code = call.childForFieldName("arguments")?.namedChildren.find(({ type }) => type !== "comment");
  if (method === "Exit" && receiver.text === "os" && code)
    return [at(code.startIndex, "__plExit("), at(code.endIndex, ")")];
  if (method !== "Parallel" || code || call.parent?.type !== "expression_statement") return [];
  const tell = (event: string): string => `__plParallel("${event}", ${receiver.text})`;
  return [at(call.startIndex, `${tell("pause")}; `), at(call.endIndex, `; ${tell("resume")}`)];
}

function withMarks(text: string, marks: Mark[]): string {
  const inOrder = marks.toSorted((a, b) => a.start - b.start);
  const pieces = inOrder.map((mark, index) => text.slice(inOrder[index - 1]?.end ?? 0, mark.start) + mark.text);
  return pieces.join("") + text.slice(inOrder.at(-1)?.end ?? 0);
}

/** The first line of the comment right above it, or else its own. */
function startOfComment(node: Node): number {
  const above = node.previousNamedSibling;
  return above?.type === "comment" && endLineOf(above) === lineOf(node) - 1 ? startOfComment(above) : lineOf(node);
}

/** `trimmed` stands in for the file's text, and has its lines in the same places. */
export async function readGoTestFile(root: string, path: string, trimmed?: string): Promise<GoTestFile> {
  const { text: whole = "", facts } = readTestFile(root, path);
  const text = trimmed ?? whole;
  const tree = await parseTree(path, text);
  if (!tree) throw new Error(`${path} is no Go file.`);
  try {
    const { rootNode } = tree;
    const functions = goTestsIn(rootNode);
    const tests = functions.map(({ name, kind, node }): DeclaredTest => {
      const isIts = ({ line = 0 }): boolean => startOfComment(node) <= line && line <= endLineOf(node);
      return {
        name,
        kind,
        line: lineOf(node),
        endLine: endLineOf(node),
        waivers: facts.waivers.filter(isIts),
        claims: facts.claims.filter(isIts),
      };
    });
    const ofTests = new Set(tests.flatMap(({ waivers, claims }) => [...waivers, ...claims]));
    const isFiles = (note: Notes["waivers" | "claims"][number]): boolean => !ofTests.has(note);
    const calls = /\.(Parallel|Exit)\(/.test(text) ? rootNode.descendantsOfType("call_expression") : [];
    return {
      path,
      facts: { ...facts, waivers: facts.waivers.filter(isFiles), claims: facts.claims.filter(isFiles) },
      clause: packageNameIn(rootNode),
      text,
      marked: withMarks(text, [...functions.flatMap(marksOfTest), ...calls.flatMap(marksOfCall)]),
      tests: tests.filter(({ kind }) => kind !== "TestMain"),
      setsUp: /^func (TestMain|init)\(/m.test(text),
    };
  } finally {
    tree.delete();
  }
}

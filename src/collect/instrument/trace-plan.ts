// Decides which functions of a module `--trace` follows, and what each is called.
import type { Node } from "oxc-parser";
import type { FileEvidence } from "../../model/file-evidence.ts";
import type { Callee } from "../../model/test-evidence.ts";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Points } from "../../source/javascript/sites.ts";
import { type FunctionNode, isFunction, keyName, namePath, walk } from "../../source/javascript/walk.ts";
import { regionsOf } from "./regions.ts";
import type { TiedSource } from "./tie.ts";
import type { TracedFunction } from "./trace-wraps.ts";

const canPause = ({ async, generator }: FunctionNode): boolean => async || generator;

function holderName(parent: Node | undefined): string | undefined {
  if (parent?.type === "VariableDeclarator") return namePath(parent.id)?.at(-1);
  if (parent?.type === "AssignmentExpression") return namePath(parent.left)?.at(-1);
  return parent && "key" in parent && "computed" in parent ? keyName(parent.key, parent.computed) : undefined;
}

function namesIn({ program }: Parsed): Map<Node, string | undefined> {
  const names = new Map<Node, string | undefined>();
  walk(program, (node, parent) => !isFunction(node) || names.set(node, node.id?.name ?? holderName(parent)));
  return names;
}

/** `files` are the outlines of `sources`. */
export function planTrace(
  compiled: Points,
  sources: TiedSource[],
  files: FileEvidence[],
): { callees: Callee[]; traced: Map<Node, TracedFunction> } {
  const callees: Callee[] = [];
  const traced = new Map<Node, TracedFunction>();
  const add = (node: Node, callee: Callee, isPart: boolean): void => {
    if (!traced.has(node)) traced.set(node, { callee: callees.push(callee) - 1, isPart });
  };
  const around = new Map(regionsOf(compiled).all.map(({ body, parent }) => [body, parent?.within?.body]));
  sources.forEach(({ parsed, points, ties }, at) => {
    const { path: file, functions } = files[at] as FileEvidence;
    const names = namesIn(parsed);
    for (const [{ node, function: index }, twin] of ties.functions) {
      const outermost = functions[index];
      if (!outermost) continue;
      const isClosure = points.functions[index]?.node !== node;
      const callee = isClosure
        ? { file, line: parsed.lineOf(node.start), name: `${outermost.name} › ${names.get(node) ?? "callback"}` }
        : { file, line: outermost.line, name: outermost.name };
      // Compiled for ES5, the body is a state machine that is entered anew at each step. The call is the function around it.
      const starter = canPause(node) && !canPause(twin.node) ? around.get(twin) : undefined;
      if (starter) add(starter.node, callee, false);
      if (starter) add(twin.node, { ...callee, name: `${callee.name} › next step` }, true);
      else add(twin.node, callee, isClosure && !names.get(node) && !canPause(twin.node));
    }
  });
  return { callees, traced };
}

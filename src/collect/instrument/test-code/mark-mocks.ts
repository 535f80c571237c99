// Notes which modules a file mocks, and marks the spies, stubs and fake clocks that could leak.

import type { Node } from "oxc-parser";
import { isFunction, keyName, namePath, unwrap, walk } from "../../../source/javascript/walk.ts";
import { calleeName, chainOf, stringOf } from "../../../test-syntax/chains.ts";
import { loadedBy } from "../../../test-syntax/origins.ts";
import {
  FAKES_CLOCK,
  HOISTED,
  MAKES_MOCK,
  MOCKS_MODULE,
  SPIES,
  STD_TESTING,
  STUBS_GLOBAL,
} from "../../../test-syntax/vocabulary/mocking.ts";
import { type MockSite, OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";

function extentOf({ tree }: Context, factory: Node | undefined): Pick<MockSite, "extent" | "keys"> {
  if (!factory) return { extent: "auto", keys: [] };
  const text = tree.text.slice(factory.start, factory.end);
  if (!isFunction(factory)) return { extent: /\bspy\b/.test(text) ? "partial" : "whole", keys: [] };
  if (factory.params.length === 0 && !/(import|require)Actual/.test(text)) return { extent: "whole", keys: [] };
  const keys: string[] = [];
  walk(factory, (node) => {
    if (node.type === "Property") keys.push(keyName(node.key, node.computed) ?? "");
    return node.type !== "Property";
  });
  return { extent: "partial", keys };
}

/** True for calls that runners lift above the imports. Their text must stay as written. */
export function markModuleMock(context: Context, node: Node): boolean {
  if (node.type !== "CallExpression") return false;
  const callee = calleeName(node);
  if (!MOCKS_MODULE.test(callee)) return HOISTED.test(callee);
  const [name, factory] = node.arguments;
  const specifier = name && stringOf(loadedBy(unwrap(name)) ?? name);
  const target = specifier === undefined ? undefined : context.targetOf(specifier);
  if (!target) return true;
  const isLate = !callee.endsWith(".mock");
  const mock: MockSite = {
    path: target.path,
    ...extentOf(context, factory && unwrap(factory)),
    ...(isLate && { late: true }),
  };
  const index = context.module.mocks.push(mock) - 1;
  if (isLate) context.marks.value(name as Node, OP.mock, index);
  return true;
}

/** Whether the object is still there for the next test: it is not one that this test made for itself. */
function outlivesTest({ tree, origins, declarations }: Context, host: Node): boolean {
  const { root } = chainOf(host);
  if (root.type !== "Identifier" || !namePath(host)) return false;
  const within = tree.bindingOf(root)?.within;
  return (
    !within ||
    origins.of(root) !== undefined ||
    declarations.get(tree.useOf(within).parent as Node)?.kind === "describe"
  );
}

function nameInStd({ origins }: Context, callee: Node): string | undefined {
  const origin = origins.of(callee);
  return origin && STD_TESTING.module.test(origin.specifier) ? origin.name : undefined;
}

export function markReplacement(context: Context, node: Node): void {
  const { tree, marks } = context;
  const watch = (host: string, key: string, what: string): void =>
    marks.first(node, tell(OP.replace, 0, "0", `()=>[${host},${JSON.stringify(key)},${JSON.stringify(what)}]`));

  if (node.type === "AssignmentExpression") {
    const [host = "", key, more] = namePath(node.left) ?? [];
    const isMock = MAKES_MOCK.test(chainOf(node.right).names.join("."));
    if (/^(globalThis|global|window)$/.test(host) && key && !more && isMock)
      watch(host, key, `a stub of the global ${key}`);
  }
  const watchClock = (): void => {
    for (const each of ["Date", "setTimeout"]) watch("globalThis", each, "a fake clock");
  };
  const stdName = "callee" in node ? nameInStd(context, node.callee) : undefined;
  if (node.type === "NewExpression" && stdName === STD_TESTING.clock) watchClock();
  if (node.type !== "CallExpression") return;
  const callee = calleeName(node);
  const isSpy = SPIES.test(callee) || STD_TESTING.spies.test(stdName ?? "");
  const [first, second] = node.arguments;
  const host = first && tree.text.slice(unwrap(first).start, unwrap(first).end);
  const key = stringOf(second);
  const global = stringOf(first);
  if (isSpy && first && key !== undefined && outlivesTest(context, first) && !host?.includes("\n")) {
    watch(host as string, key, `a spy on ${namePath(first)?.join(".")}.${key}`);
  } else if (STUBS_GLOBAL.test(callee) && global !== undefined) {
    watch("globalThis", global, `a stub of the global ${global}`);
  } else if (FAKES_CLOCK.test(callee)) {
    watchClock();
  }
}

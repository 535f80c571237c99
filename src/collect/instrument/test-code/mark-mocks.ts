// Notes which modules a file mocks, and marks the spies, stubs and fake clocks that could leak.

import type { Node } from "oxc-parser";
import { isFunction, keyName, namePath, unwrap, walk } from "../../../source/javascript/walk.ts";
import { type Chain, chainOf, stringOf } from "../../../test-syntax/chains.ts";
import { loadedBy } from "../../../test-syntax/origins.ts";
import { contains } from "../../../test-syntax/tree.ts";
import {
  FAKES_CLOCK,
  HOISTED,
  MAKES_MOCK,
  MOCK_HOST,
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

/** The calls in a chain such as `jest.mock(…).mock(…)` that runners lift above the imports. */
function liftedCalls({ origins }: Context, node: Node): Chain["calls"] {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return [];
  const chain = chainOf(node);
  if (!chain.calls.some(({ name }) => MOCKS_MODULE.test(name) || HOISTED.test(name))) return [];
  const names = origins.namesOf(chain);
  const lifts = (name: string): boolean =>
    name === "module"
      ? names.at(-2) === "mock"
      : MOCK_HOST.test(names[0] ?? "") && (MOCKS_MODULE.test(name) || HOISTED.test(name));
  return chain.calls.filter(({ name }) => lifts(name));
}

/** True for calls that runners lift above the imports. Their text must stay as written. */
export function markModuleMock(context: Context, node: Node): boolean {
  const lifted = liftedCalls(context, node);
  for (const { name: method, node: call } of lifted.filter(({ name }) => MOCKS_MODULE.test(name))) {
    const [name, factory] = call.arguments;
    const specifier = name && stringOf(loadedBy(unwrap(name)) ?? name);
    const target = specifier === undefined ? undefined : context.targetOf(specifier);
    if (!target) continue;
    const isLate = method !== "mock";
    const mock: MockSite = {
      path: target.path,
      ...extentOf(context, factory && unwrap(factory)),
      ...(isLate && { late: true }),
    };
    const index = context.module.mocks.push(mock) - 1;
    if (isLate && lifted.length === 1) context.marks.value(name as Node, OP.mock, index);
  }
  return lifted.length > 0;
}

/** Code that a compiler reads for its shape: enums, decorators, and the pure constants that Jest lifts with a mock. */
export function untouchedIn(context: Context): (node: Node) => boolean {
  const { tree } = context;
  const isInLiftedCall = (id: Node): boolean =>
    tree.ancestorsOf(id).some((each) => liftedCalls(context, each).length > 0);
  const hasMocks = /\bmock\(/.test(tree.text);
  return (node) => {
    if (node.type !== "VariableDeclarator") return node.type === "TSEnumDeclaration" || node.type === "Decorator";
    const binding = hasMocks ? tree.bindingOf(node.id) : undefined;
    if (!binding || binding.within || !node.init || isFunction(unwrap(node.init))) return false;
    const computes = (each: Node): boolean => isFunction(each) || "callee" in each || each.type === "MemberExpression";
    return !contains(node.init, computes) && binding.reads.some(isInLiftedCall);
  };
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
  if (node.type !== "AssignmentExpression" && !("callee" in node)) return;
  const { tree, origins, marks } = context;
  const watch = (host: string, key: string, what: string): void =>
    marks.first(node, tell(OP.replace, 0, "0", `()=>[${host},${JSON.stringify(key)},${JSON.stringify(what)}]`));

  if (node.type === "AssignmentExpression") {
    const [host = "", key, more] = namePath(node.left) ?? [];
    const isMock = MAKES_MOCK.test(origins.namesOf(chainOf(node.right)).join("."));
    if (/^(globalThis|global|window)$/.test(host) && key && !more && isMock)
      watch(host, key, `a stub of the global ${key}`);
  }
  const watchClock = (): void => {
    for (const each of ["Date", "setTimeout"]) watch("globalThis", each, "a fake clock");
  };
  const stdName = "callee" in node ? nameInStd(context, node.callee) : undefined;
  if (node.type === "NewExpression" && stdName === STD_TESTING.clock) watchClock();
  if (node.type !== "CallExpression") return;
  const callee = origins.calleeName(node);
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

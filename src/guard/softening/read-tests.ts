// The tests of one file and what each asserts.

import type { Node } from "oxc-parser";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { FAILS, PLANS } from "../../test-syntax/vocabulary/asserting.ts";
import {
  CURRIED,
  declares,
  EXPECTS_FAILURE,
  EXTENDS,
  HOOK,
  MODIFIER,
  SKIPS,
  STEP,
  SUITE,
  spelledOut,
  TABLE,
} from "../../test-syntax/vocabulary/declaring.ts";
import { aboutThrown, type Claim, claimAgainst, claimIn } from "./claim.ts";
import { eachItem, type Flow, type Guard, type Scope } from "./evaluate.ts";
import { moduleLoader, type Tree } from "./modules.ts";
import { runStatements } from "./statements.ts";
import { CONTEXT, chainOf, entriesOf, type Link, type Term, term, UNKNOWN } from "./term.ts";

export interface Assertion extends Claim {
  /** As written. */
  text: string;
  line: number;
  guards: readonly Guard[];
  /** It stands in a `catch`, so it runs only if something throws. */
  caught?: boolean;
}

export interface Test {
  file: string;
  name: string;
  title: string;
  line: number;
  /** Its first line, as written. */
  text: string;
  /** Why it does not count, and the code that says so. */
  off?: { why: "skipped" | "skipped on a condition" | "hidden by .only" | "expected to fail"; text: string };
  assertions: Assertion[];
  body: Term;
}

interface Suite {
  parent?: Suite;
  titles: string[];
  off?: Test["off"];
  only?: string;
  hooks: { when: "before" | "after"; run: Term }[];
}

const ASSERTS = /^(\(context\)|expect|assert|strict)$/;
const isModifier = (word: string): boolean =>
  declares(word) || word === STEP || MODIFIER.test(word) || EXTENDS.test(word);

function sourceOf(node: Node, { file }: Scope): string {
  const text = file.text.slice(node.start, node.end).replace(/\s+/g, " ");
  return text.length > 160 ? `${text.slice(0, 159)}…` : text;
}

function linksOf(callee: Term): Link[] {
  const links = chainOf(callee).filter(({ name }, at) => at > 0 || (name !== "Deno" && name !== "module"));
  const [name = "", implied] = spelledOut(links[0]?.name ?? "");
  return implied ? [{ name }, { name: implied }, ...links.slice(1)] : links;
}

/** From `.skip` and its kin, and from an object of options. */
function marksOf(links: Link[], options: Term | undefined, text: string): Pick<Suite, "off" | "only"> {
  const marks: Pick<Suite, "off" | "only"> = {};
  const given = entriesOf(options ?? UNKNOWN).map(([name, value]) => ({ name, args: [value] }));
  for (const { name, args: [value] = [] } of [...links, ...given]) {
    const holds = !value || (value.kind === "value" ? !value.value === (name === "runIf") : undefined);
    if (holds === false) continue;
    if (name === "only") marks.only = text;
    if (EXPECTS_FAILURE.test(name)) marks.off = { why: "expected to fail", text };
    if (SKIPS.test(name)) marks.off = { why: holds ? "skipped" : "skipped on a condition", text };
  }
  return marks;
}

function titleOf(given: Term | undefined): string {
  if (given?.kind === "value") return String(given.value);
  return given?.label === "+" ? given.parts.map(titleOf).join("") : given?.kind === "name" ? given.label : "…";
}

const lineage = (suite: Suite | undefined): Suite[] => (suite ? [...lineage(suite.parent), suite] : []);

/** Throws a ParseError. Tests of one name, as a table gives them, come as one. */
export function readTests(path: string, tree: Tree): Test[] {
  const file = parseJavaScript(path, tree.text(path) ?? "");
  const defined: { test: Test; suite: Suite; run(): void }[] = [];
  let suite: Suite = { titles: [], hooks: [] };
  let current: Test | undefined;
  let checks = 0;

  function add(claim: Claim, node: Node, scope: Scope): void {
    checks++;
    const caught = claim.subject.caught;
    const line = scope.file === file ? file.lineOf(node.start) : (current?.line ?? 1);
    const said = caught ? aboutThrown(claim) : claim;
    current?.assertions.push({ ...said, text: sourceOf(node, scope), line, guards: flow.guards, caught });
  }
  const mustThrow: Claim = { subject: UNKNOWN, kind: "throws", not: false, matcher: "fail" };

  function define(links: Link[], args: Term[], node: Node, scope: Scope): void {
    const options = args.find((arg) => arg.kind === "object");
    const named = new Map(entriesOf(options ?? UNKNOWN));
    const body = args.find((arg) => arg.invoke) ?? named.get("fn");
    const ownName = /function\s+(\w+)/.exec(sourceOf(node, scope))?.[1];
    const title = args[0]?.invoke ? (ownName ?? "…") : titleOf(named.get("name") ?? args[0]);
    const text = sourceOf(node, scope).replace(/(=>|\)) \{ .*$/, "$1 …");
    const own: Suite = { parent: suite, titles: [...suite.titles, title], hooks: [], ...marksOf(links, options, text) };
    if (args.length < 2 && typeof args[0]?.value === "string") own.off ??= { why: "skipped", text };
    if (flow.guards.some((guard) => guard.kind === "condition" && !guard.excused)) {
      own.off ??= { why: "skipped on a condition", text: `if (…) ${text}` };
    }
    const table = links.find(({ name }) => TABLE.test(name));
    const loops = flow.guards.filter((guard) => guard.kind === "loop");
    function enter(): Term {
      const outer = suite;
      suite = own;
      let result = UNKNOWN;
      if (!table) result = body?.invoke?.([CONTEXT]) ?? UNKNOWN;
      else {
        eachItem(table.args?.[0] ?? UNKNOWN, flow, (row) => {
          const spread = row.kind === "array" ? row.parts : row.label === "item" ? [row, row, row, row] : [row];
          result = body?.invoke?.(table.name === "for" ? [row, CONTEXT] : spread) ?? UNKNOWN;
        });
      }
      suite = outer;
      return result;
    }
    if (links.some(({ name }) => SUITE.test(name))) {
      enter();
      return;
    }
    const line = scope.file === file ? file.lineOf(node.start) : 1;
    const test: Test = { file: path, name: own.titles.join(" > "), title, line, text, assertions: [], body: UNKNOWN };
    function run(): void {
      const hooks = lineage(own).flatMap((each) => each.hooks);
      current = test;
      flow.guards = loops;
      flow.steps = 0;
      for (const hook of hooks) if (hook.when === "before") hook.run.invoke?.([CONTEXT]);
      test.body = enter();
      for (const hook of hooks) if (hook.when === "after") hook.run.invoke?.([CONTEXT]);
    }
    defined.push({ test, suite: own, run });
  }

  const flow: Flow = {
    guards: [],
    stack: [],
    steps: 0,
    count: () => checks,
    run: (statements, scope) => runStatements(statements, scope).result,
    moduleOf: moduleLoader(tree, () => flow),
    onCall(callee, args, node, scope) {
      const links = linksOf(callee);
      const names = links.map(({ name }) => name);
      const first = names[0] ?? "";
      const last = names.at(-1) ?? "";
      const hook = HOOK.exec(last)?.[1] as "before" | "after" | undefined;
      // A test's argument may be `done`, and calling that declares nothing.
      const isSubtest = first === CONTEXT.label && (names.length > 1 || args.some(({ invoke }) => invoke));
      if (hook && args[0]?.invoke) suite.hooks.push({ when: hook, run: args[0] });
      else if (/^(\(context\) (skip|todo))$/.test(names.join(" "))) {
        const conditional = flow.guards.some(({ kind }) => kind === "condition") || args[0]?.kind !== "value";
        const why = conditional && flow.guards.length + args.length > 0 ? "skipped on a condition" : "skipped";
        if (args[0]?.value !== false) suite.off = { why, text: sourceOf(node, scope) };
      } else if ((FAILS.test(last) || PLANS.test(last)) && names.slice(0, -1).every((name) => ASSERTS.test(name))) {
        flow.onThrow(undefined, node, scope);
        if (PLANS.test(last)) add(mustThrow, node, scope);
      } else if ((declares(first) || isSubtest) && names.slice(1).every(isModifier)) {
        if ((CURRIED.test(last) || EXTENDS.test(last)) && !links.at(-1)?.args)
          return term("call", "", [callee, ...args]);
        define(links, args, node, scope);
      } else return undefined;
      return UNKNOWN;
    },
    onValue(value, node, scope) {
      const claim = claimIn(value);
      if (claim) add(claim, node, scope);
    },
    onThrow(condition, node, scope) {
      const innermost = flow.guards.at(-1);
      const against = condition ?? (innermost?.kind === "condition" ? innermost.condition : undefined);
      if (against) add(claimAgainst(against), node, scope);
      else if (innermost?.kind === "catch") add(mustThrow, node, scope);
      else checks++;
    },
  };

  runStatements(file.program.body, { names: new Map(), file, flow });
  // A subtest is defined while its parent runs, and so joins the end of this list.
  for (const each of defined) each.run();

  const focused = defined.filter((each) => lineage(each.suite).some(({ only }) => only));
  const byName = new Map<string, Test>();
  for (const { test, suite: own } of defined) {
    const inFocus = focused.some((each) => lineage(each.suite).includes(own));
    const only = inFocus ? undefined : lineage(focused[0]?.suite).find((each) => each.only)?.only;
    test.off = lineage(own).find(({ off }) => off)?.off ?? (only ? { why: "hidden by .only", text: only } : undefined);
    // `expect.assertions(1)` and `fail()` say something of their own only where the checks are in a `catch`.
    const catches = test.assertions.some((each) => each.caught || each.guards.some(({ kind }) => kind === "catch"));
    test.assertions = test.assertions.filter((each) => catches || each.matcher !== "fail");
    const twin = byName.get(`${test.name}\n${test.off?.why}`);
    if (twin) twin.assertions.push(...test.assertions);
    else byName.set(`${test.name}\n${test.off?.why}`, test);
  }
  return [...byName.values()];
}

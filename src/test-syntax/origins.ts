// Where the names in test code come from: the product, test support, or a package.

import type { Node } from "oxc-parser";
import type { Parsed } from "../source/javascript/parse.ts";
import { keyName, namePath, unwrap, walk } from "../source/javascript/walk.ts";
import { bare, type Chain, chainOf, stringOf } from "./chains.ts";
import { type Binding, declaredAs, type Tree } from "./tree.ts";
import { ASSERT_MODULE } from "./vocabulary/asserting.ts";
import { RUNNER_MODULE } from "./vocabulary/declaring.ts";
import { COMPILED_JEST, LOADS_ACTUAL, MOCKS_MODULE } from "./vocabulary/mocking.ts";

/** `source` is in the inventory. `product` is other code or data of the project, or could not be placed. */
export interface Target {
  path: string;
  kind: "source" | "product" | "support";
  /** Code of the project's that is no source and has no map to any, so that it runs unseen. */
  isUnmapped?: boolean;
  /** The test library's export that one of its own really is. */
  passesOn?(name: string): Origin | undefined;
  /** For source that is only there to serve tests. `relays`: it imports the product, and may pass its values on. */
  serves?: { relays: boolean; paths: string[] };
}

export interface Origin {
  specifier: string;
  /** The export's name. Absent for the module as a whole. */
  name?: string;
  dynamic?: true;
  /** It was loaded past any mock. */
  actual?: true;
}

const NODE_ASSERT: Origin = { specifier: "node:assert" };
const INTEROP = /^(_interop_?require_?(default|wildcard)|__import(Star|Default)|__toESM)\d*$/i;

const loadsActual = (node: Node): boolean => LOADS_ACTUAL.test(chainOf(node).names.at(-1) ?? "");

/** The argument that names the module, if this node loads one. */
export function loadedBy(node: Node): Node | undefined {
  if (node.type === "ImportExpression") return node.source;
  if (node.type === "TSExternalModuleReference") return node.expression;
  if (node.type !== "CallExpression") return undefined;
  const callee = bare(node.callee);
  const loads =
    callee.type === "Identifier"
      ? /^(require|__vite_ssr_import__)$/.test(callee.name)
      : callee.type === "MemberExpression" && LOADS_ACTUAL.test(keyName(callee.property, callee.computed) ?? "");
  return loads ? node.arguments[0] : undefined;
}

export function originOfLoad(load: Node, specifier: string): Origin {
  return { specifier, dynamic: true, ...(loadsActual(load) && { actual: true }) };
}

const specifiers = new WeakMap<Node, string[]>();

export function specifiersOf({ program }: Parsed): string[] {
  const known = specifiers.get(program);
  if (known) return known;
  const found = new Set<string | undefined>();
  walk(program, (node) => {
    if (node.type === "ImportDeclaration" || node.type === "ExportAllDeclaration") found.add(node.source.value);
    else if (node.type === "ExportNamedDeclaration") found.add(node.source?.value);
    else if (node.type === "CallExpression" && node.callee.type === "MemberExpression") {
      const mocks = MOCKS_MODULE.test(keyName(node.callee.property, node.callee.computed) ?? "");
      found.add(stringOf(mocks ? node.arguments[0] : loadedBy(node)));
    } else found.add(stringOf(loadedBy(node)));
  });
  const all = [...found].filter((each) => each !== undefined);
  specifiers.set(program, all);
  return all;
}

export class Origins {
  /** The `import()` and `require()` calls whose result went straight into a binding. */
  readonly followed = new Set<Node>();
  readonly #tree: Tree;
  readonly #targetOf: ((specifier: string) => Target | undefined) | undefined;
  readonly #callees = new Map<Node, string>();
  readonly #known = new Map<Binding, Origin>();

  constructor(tree: Tree, targetOf?: (specifier: string) => Target | undefined) {
    this.#tree = tree;
    this.#targetOf = targetOf;
    for (const node of tree.nodes) {
      if (node.type === "VariableDeclarator" && node.init) this.#bind(node.id, node.init);
      if (node.type === "AssignmentExpression" && node.operator === "=") this.#bind(node.left, node.right);
      if (node.type === "TSImportEqualsDeclaration") this.#bind(node.id, node.moduleReference);
      if (node.type !== "ImportDeclaration") continue;
      for (const each of node.specifiers) {
        const name =
          each.type === "ImportSpecifier"
            ? keyName(each.imported, false)
            : each.type === "ImportDefaultSpecifier"
              ? "default"
              : undefined;
        const specifier = node.source.value;
        this.#note(each.local, (name && targetOf?.(specifier)?.passesOn?.(name)) || { specifier, name });
      }
    }
  }

  of(identifier: Node): Origin | undefined {
    const binding = this.#tree.bindingOf(identifier);
    return binding && this.#known.get(binding);
  }

  /** A chain's names as its library spells them, whatever the file or its compiler calls the import. */
  namesOf({ root, names }: Chain): string[] {
    const origin = this.of(root);
    if (!origin) return COMPILED_JEST.test(names[0] ?? "") ? ["jest", ...names.slice(1)] : names;
    if (origin.name && origin.name !== "default") return [origin.name, ...names.slice(1)];
    const members = names.slice(names[1] === "default" ? 2 : 1);
    if (RUNNER_MODULE.test(origin.specifier) && members.length > 0) return members;
    const library = ASSERT_MODULE.test(origin.specifier) ? "assert" : origin.specifier === "sinon" ? "sinon" : names[0];
    return [library as string, ...members];
  }

  /** `vi.spyOn` for a call of that; empty for any other kind of node, and for a call on the result of another. */
  calleeName(node: Node | undefined): string {
    if (node?.type !== "CallExpression") return "";
    const known = this.#callees.get(node);
    if (known !== undefined) return known;
    const chain = chainOf(node.callee);
    const callee = chain.calls.every(({ name }) => COMPILED_JEST.test(name)) ? this.namesOf(chain).join(".") : "";
    this.#callees.set(node, callee);
    return callee;
  }

  /** The import that a value was made from, as `sinon` for the `watched` of `watched = sinon.mock(mailer)`. */
  makerOf(expression: Node, depth = 0): Origin | undefined {
    const { root } = chainOf(expression);
    if (root.type === "AwaitExpression") return this.makerOf(root.argument, depth);
    if (root.type === "NewExpression") return this.makerOf(root.callee, depth);
    const binding = this.#tree.bindingOf(root);
    if (!binding || binding.isParameter || this.#known.has(binding) || depth > 3) return this.of(root);
    const assigned = binding.writes[0] && this.#tree.parentOf(binding.writes[0]);
    const value = assigned?.type === "AssignmentExpression" ? assigned.right : declaredAs(binding);
    return value && this.makerOf(value, depth + 1);
  }

  #note(identifier: Node, origin: Origin): void {
    const binding = this.#tree.bindingOf(identifier);
    if (binding) this.#known.set(binding, origin);
  }

  #member(origin: Origin, name: string | undefined): Origin | undefined {
    const isAssert = origin.name === "assert" && !this.#targetOf?.(origin.specifier);
    if (isAssert || (ASSERT_MODULE.test(origin.specifier) && /^(default|strict)$/.test(origin.name ?? "")))
      return { ...NODE_ASSERT, name };
    return origin.name ? undefined : { ...origin, name };
  }

  /** The origin of `require("x")`, `(await import("x")).name` or a member of an imported module, and the load in it. */
  #valueOf(expression: Node): { origin: Origin; load?: Node } | undefined {
    const node = unwrap(expression);
    if (node.type === "AwaitExpression") return this.#valueOf(node.argument);
    if (node.type === "Identifier") {
      const origin = this.of(node);
      return origin && { origin };
    }
    if (node.type === "MemberExpression") {
      const whole = this.#valueOf(node.object);
      const name = keyName(node.property, node.computed);
      // `const { equal } = t.assert`, and the `assert` of Vitest, Chai and Sinon.
      if (name === "assert" && this.#tree.bindingOf(unwrap(node.object))?.isParameter) return { origin: NODE_ASSERT };
      if (!whole || !name) return undefined;
      if (name === "assert" && !this.#targetOf?.(whole.origin.specifier)) return { ...whole, origin: NODE_ASSERT };
      const origin = this.#member(whole.origin, name);
      return origin && { ...whole, origin };
    }
    if (
      node.type === "CallExpression" &&
      node.arguments[0] &&
      namePath(bare(node.callee))?.some((name) => INTEROP.test(name))
    )
      return this.#valueOf(node.arguments[0]);
    const specifier = stringOf(loadedBy(node));
    return specifier === undefined ? undefined : { origin: originOfLoad(node, specifier), load: node };
  }

  #bind(pattern: Node, value: Node): void {
    const found = this.#valueOf(value);
    if (!found) return;
    const { origin, load } = found;
    if (pattern.type === "Identifier") {
      this.#note(pattern, origin);
    } else if (pattern.type === "ObjectPattern" && this.#member(origin, "")) {
      for (const each of pattern.properties) {
        if (each.type !== "Property" || each.value.type !== "Identifier") return;
        this.#note(each.value, this.#member(origin, keyName(each.key, each.computed)) as Origin);
      }
    } else {
      return;
    }
    if (load) this.followed.add(load);
  }
}

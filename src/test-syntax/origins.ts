// Where the names in test code come from: the product, test support, or a package.

import type { Node } from "oxc-parser";
import type { Parsed } from "../source/javascript/parse.ts";
import { keyName, unwrap, walk } from "../source/javascript/walk.ts";
import { calleeName, stringOf } from "./chains.ts";
import type { Binding, Tree } from "./tree.ts";
import { LOADS_ACTUAL, MOCKS_MODULE } from "./vocabulary/mocking.ts";

/** `source` is in the inventory. `product` is other code or data of the project, or could not be placed. */
export interface Target {
  path: string;
  kind: "source" | "product" | "support";
  /** The test library's export that one of its own really is. */
  passesOn?(name: string): Origin | undefined;
}

export interface Origin {
  specifier: string;
  /** The export's name. Absent for the module as a whole. */
  name?: string;
  dynamic?: true;
  /** It was loaded past any mock. */
  actual?: true;
}

/** The argument that names the module, if this node loads one. */
export function loadedBy(node: Node): Node | undefined {
  if (node.type === "ImportExpression") return node.source;
  if (node.type === "TSExternalModuleReference") return node.expression;
  const loads = calleeName(node) === "require" || LOADS_ACTUAL.test(calleeName(node));
  return loads && node.type === "CallExpression" ? node.arguments[0] : undefined;
}

export function originOfLoad(load: Node, specifier: string): Origin {
  return { specifier, dynamic: true, ...(LOADS_ACTUAL.test(calleeName(load)) && { actual: true }) };
}

export function specifiersOf({ program }: Parsed): string[] {
  const found = new Set<string | undefined>();
  walk(program, (node) => {
    if (node.type === "ImportDeclaration" || node.type === "ExportAllDeclaration") found.add(node.source.value);
    else if (node.type === "ExportNamedDeclaration") found.add(node.source?.value);
    else if (node.type === "CallExpression" && MOCKS_MODULE.test(calleeName(node)))
      found.add(stringOf(node.arguments[0]));
    else found.add(stringOf(loadedBy(node)));
  });
  return [...found].filter((each) => each !== undefined);
}

export class Origins {
  /** The `import()` and `require()` calls whose result went straight into a binding. */
  readonly followed = new Set<Node>();
  readonly #tree: Tree;
  readonly #known = new Map<Binding, Origin>();

  constructor(tree: Tree, targetOf?: (specifier: string) => Target | undefined) {
    this.#tree = tree;
    walk(tree.program, (node) => {
      if (node.type === "VariableDeclarator" && node.init) this.#bind(node.id, node.init);
      if (node.type === "AssignmentExpression" && node.operator === "=") this.#bind(node.left, node.right);
      if (node.type === "TSImportEqualsDeclaration") this.#bind(node.id, node.moduleReference);
      if (node.type !== "ImportDeclaration") return;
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
    });
  }

  of(identifier: Node): Origin | undefined {
    const binding = this.#tree.bindingOf(identifier);
    return binding && this.#known.get(binding);
  }

  #note(identifier: Node, origin: Origin): void {
    const binding = this.#tree.bindingOf(identifier);
    if (binding) this.#known.set(binding, origin);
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
      // `const { equal } = t.assert`
      if (keyName(node.property, node.computed) === "assert" && this.#tree.bindingOf(unwrap(node.object))?.isParameter)
        return { origin: { specifier: "node:assert" } };
      const whole = this.#valueOf(node.object);
      const name = keyName(node.property, node.computed);
      const isWhole =
        !whole?.origin.name || (whole.origin.name === "default" && /^(node:)?assert\b/.test(whole.origin.specifier));
      return whole && isWhole && name ? { ...whole, origin: { ...whole.origin, name } } : undefined;
    }
    const specifier = stringOf(loadedBy(node));
    return specifier === undefined ? undefined : { origin: originOfLoad(node, specifier), load: node };
  }

  #bind(pattern: Node, value: Node): void {
    const found = this.#valueOf(value);
    if (!found) return;
    const { origin, load } = found;
    if (pattern.type === "Identifier") {
      this.#note(pattern, origin);
    } else if (pattern.type === "ObjectPattern" && (!origin.name || /assert/.test(origin.specifier + origin.name))) {
      for (const each of pattern.properties) {
        if (each.type !== "Property" || each.value.type !== "Identifier") return;
        this.#note(each.value, {
          ...origin,
          name: origin.name === "assert" ? "assert" : keyName(each.key, each.computed),
        });
      }
    } else {
      return;
    }
    if (load) this.followed.add(load);
  }
}

// Marks where test code reads the product's exports, and the variables and globals through which results can reach a
// test that runs no product code itself.

import type { Node } from "oxc-parser";
import { keyName, namePath, walk } from "../../../source/javascript/walk.ts";
import { chainOf, stringOf } from "../../../test-syntax/chains.ts";
import { loadedBy, type Origin, originOfLoad } from "../../../test-syntax/origins.ts";
import { type Binding, contains, targetsOf } from "../../../test-syntax/tree.ts";
import { RUNNER_GLOBAL } from "../../../test-syntax/vocabulary/declaring.ts";
import { NAMES_TO_MOCK, STUBS_ENVIRONMENT, STUBS_GLOBAL } from "../../../test-syntax/vocabulary/mocking.ts";
import { OP, type UseSite } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";
import { markOnceInLoop } from "./loops.ts";
import { sharedVariables, writeMarker } from "./mark-writes.ts";
import { askedOfModule, innerKey, mayBeConstEnum } from "./naming.ts";
import { Spies } from "./spies.ts";

const GLOBAL_OBJECT = /^(globalThis|global|window|self)$/;
/** Under Deno, the probe cannot come between these and a file that imports them by name. */
const STARTS_PROCESSES = /^(node:)?(child_process|worker_threads)$/;

/** Names that the file itself sets on a global or an import: what it reads back from those is not the product's. */
function stubbedIn({ tree, origins, targetOf }: Context): Set<string> {
  const stubbed = new Set<string>();
  const callsProduct = (node: Node): boolean => {
    const origin = "callee" in node ? origins.of(chainOf(node.callee).root) : undefined;
    return origin !== undefined && targetOf(origin.specifier)?.kind === "source";
  };
  for (const node of tree.nodes) {
    const path = node.type === "AssignmentExpression" && !contains(node.right, callsProduct) && namePath(node.left);
    if (path) stubbed.add(path.filter((part) => !GLOBAL_OBJECT.test(part)).join("."));
    if (node.type !== "CallExpression") continue;
    if (STUBS_GLOBAL.test(origins.calleeName(node))) stubbed.add(`${stringOf(node.arguments[0])}`);
    if (STUBS_ENVIRONMENT.test(origins.calleeName(node))) stubbed.add(`process.env.${stringOf(node.arguments[0])}`);
  }
  return stubbed;
}

export function contactMarker(context: Context): (node: Node) => void {
  const { tree, origins, module, marks, targetOf } = context;
  const shared = sharedVariables(context);
  const stubbed = stubbedIn(context);
  const useSites = new Map<string, number>();
  const spies = new Spies(context);
  const indexOf = (id: Node): number | undefined => shared.get(tree.bindingOf(id) as Binding);
  const markWrites = writeMarker(context, indexOf);

  /** Wraps a name where it stands. `{ a }` needs its key spelled out, and `new` must not take our call for its own. */
  function wrap(
    id: Node & { name: string },
    op: typeof OP.read | typeof OP.use | typeof OP.global | typeof OP.spawn,
    index: number,
    extra?: string,
  ): void {
    const parent = tree.parentOf(id);
    const code = tell(op, index, id.name, ...(extra ? [extra] : []));
    // With a key that is a variable, each turn may use another export.
    const once = (node: Node): boolean => !(op === OP.use && extra) && markOnceInLoop(context, node, code);
    let outer = parent;
    while (outer?.start === id.start) outer = tree.parentOf(outer);
    if (parent?.type === "CallExpression" && parent.callee === id && !parent.optional) {
      // The call stays as written, so that a stack trace points at the same column.
      if (!once(parent)) marks.first(parent, code);
      return;
    }
    if (parent?.type === "Property" && parent.shorthand) marks.around(id, `${id.name}:`, "");
    else if (outer?.type === "NewExpression" && outer.callee.start === id.start) marks.around(id, "(", ")");
    if (!once(id)) marks.value(id, op, index, extra);
  }

  function useSite(
    origin: Origin | undefined,
    use: Pick<UseSite, "key" | "inner" | "how" | "copied" | "isMember">,
  ): number | undefined {
    const target = origin && targetOf(origin.specifier);
    if (!target || (target.serves && !(target.serves.relays && use.how === "read"))) return undefined;
    // Uses that are alike share a site, which keeps the text short and the repeats cheap.
    const { specifier, name, dynamic, actual } = origin;
    const id = [specifier, name, dynamic, actual, use.how, use.key, use.inner, use.copied, use.isMember].join("\n");
    if (useSites.has(id)) return useSites.get(id);
    useSites.set(id, module.uses.length);
    const traits = {
      namespace: !origin.name,
      support: target.kind === "support",
      // With a query such as `?raw`, the import is the file's text, and the file does not run.
      source: target.kind === "source" && !origin.specifier.includes("?"),
      unmapped: target.isUnmapped,
      dynamic: origin.dynamic,
      actual: origin.actual,
    };
    const flags = Object.fromEntries(Object.entries(traits).filter(([, value]) => value));
    return module.uses.push({ path: target.path, name: origin.name, ...use, ...flags }) - 1;
  }

  function markImport(id: Node & { name: string }): void {
    const { parent, child } = tree.useOf(id);
    const member = parent?.type === "MemberExpression" && parent.object === child ? parent : undefined;
    const key = member && keyName(member.property, member.computed);
    const use = member ? tree.useOf(member) : { parent, child };
    // `const { total } = cart` and `const sum = total` only give it another name, which is followed from there.
    const renamed =
      use.parent?.type === "VariableDeclarator"
        ? use.parent.id
        : use.parent?.type === "AssignmentExpression"
          ? use.parent.left
          : null;
    const isRenamed = targetsOf(renamed).some((each) => origins.of(each));
    if (isRenamed || stubbed.has(`${id.name}.${key}`) || NAMES_TO_MOCK.test(origins.calleeName(use.parent))) return;
    const callee =
      use.parent && ("callee" in use.parent ? use.parent.callee : "tag" in use.parent ? use.parent.tag : undefined);
    const isExtended = use.parent && "superClass" in use.parent;
    const isReflective = /^(bind|toString)$/.test(key ?? "");
    const how =
      isExtended || (callee === use.child && use.parent?.type === "NewExpression")
        ? "new"
        : callee === use.child && !isReflective
          ? "call"
          : "read";
    if (how !== "read" && STARTS_PROCESSES.test(origins.of(id)?.specifier ?? "")) wrap(id, OP.spawn, 0);
    const holder = parent?.type === "SpreadElement" ? tree.useOf(tree.parentOf(parent) as Node).parent : undefined;
    const asked = member ? undefined : askedOfModule(tree, id);
    if (asked === "") return;
    if (member && how === "read" && mayBeConstEnum(tree, id, member)) {
      const site = useSite(origins.of(id), { how, isMember: true });
      if (site !== undefined) marks.value(member, OP.use, site);
      return;
    }
    const index = useSite(origins.of(id), {
      key: asked ?? key,
      inner: member && innerKey(tree, member),
      how,
      ...(holder?.type === "VariableDeclarator" && { copied: true }),
    });
    const computed = member?.computed && member.property.type === "Identifier" ? member.property.name : undefined;
    if (index !== undefined) wrap(id, OP.use, index, computed);
  }

  function markGlobal(id: Node & { name: string }): void {
    const { parent, child } = tree.useOf(id);
    if ((parent?.type === "UnaryExpression" && parent.operator === "typeof") || RUNNER_GLOBAL.test(id.name)) return;
    // Svelte's runes are syntax.
    if (/^\$[a-z]/.test(id.name)) return;
    const members = [parent, parent && tree.useOf(parent).parent].map((each) =>
      each?.type === "MemberExpression" && each.start <= child.start ? namePath(each) : undefined,
    );
    const [first, second] = members.map((path) => path?.at(-1));
    const isEnvironment = id.name === "process" && first === "env" && second;
    const name = isEnvironment
      ? `env.${second}`
      : GLOBAL_OBJECT.test(id.name)
        ? first
        : id.name in globalThis
          ? undefined
          : id.name;
    if (name && !stubbed.has(isEnvironment ? `process.${name}` : name)) wrap(id, OP.global, 0, JSON.stringify(name));
  }

  function markRead(id: Node & { name: string }): void {
    const index = indexOf(id);
    // Runners read fixture names from a callback's parameters, so those stay as written.
    const parameter = tree.functionAround(id)?.params.find((each) => each.start <= id.start && id.end <= each.end);
    if (parameter && (parameter.type !== "AssignmentPattern" || parameter.left.type !== "Identifier")) return;
    if (index !== undefined) wrap(id, OP.read, index, spies.isDriven(id) ? "1" : undefined);
    else if (id.name === "screen" && origins.of(id)) wrap(id, OP.global, 0, '"document"');
    else if (origins.of(id)) markImport(id);
    else if (!tree.bindingOf(id)) markGlobal(id);
  }

  /** A tag's name cannot be wrapped, so the outermost element reports the components in it. */
  function markComponents(element: Node): void {
    if (/^JSX(Element|Fragment|Attribute)$/.test(tree.parentOf(element)?.type ?? "")) return;
    walk(element, (node) => {
      if (node.type !== "JSXOpeningElement") return node.type !== "JSXExpressionContainer";
      const id = node.name.type === "JSXMemberExpression" ? node.name.object : node.name;
      if (id.type !== "JSXIdentifier" || (id === node.name && /^[a-z]/.test(id.name))) return false;
      const key = node.name.type === "JSXMemberExpression" ? node.name.property.name : undefined;
      const variable = indexOf(id);
      const use = useSite(origins.of(id), { key, how: "call" });
      if (use !== undefined) marks.first(element, tell(OP.use, use, id.name));
      else if (variable !== undefined) marks.first(element, tell(OP.read, variable));
      return false;
    });
  }

  /** `require("./cart").total` uses one export, as an import does. False where the load is used in another way. */
  function markMemberOfLoad(load: Node, specifier: string): boolean {
    const awaited = tree.useOf(load).parent;
    const isSync = load.type === "CallExpression" && namePath(load.callee)?.at(-1) !== "importActual";
    const loaded = awaited?.type === "AwaitExpression" ? awaited : isSync ? load : undefined;
    const { parent: member, child } = tree.useOf(loaded ?? load);
    if (!loaded || member?.type !== "MemberExpression" || member.object !== child) return false;
    const key = keyName(member.property, member.computed);
    const { parent: user, child: used } = tree.useOf(member);
    const isCalled = user?.type === "CallExpression" && user.callee === used;
    // A member of the member, or a name that it is given, is out of sight again.
    const isArgument = user?.type === "CallExpression" && !isCalled;
    if (key === undefined || key === "default" || !(isCalled || isArgument)) return false;
    const index = useSite(originOfLoad(load, specifier), { key, how: isCalled ? "call" : "read" });
    if (index !== undefined) marks.value(loaded, OP.use, index);
    return index !== undefined;
  }

  /** `import(name)` or `import("./cart").then(…)`: what is done with the module cannot be followed. */
  function markLoad(node: Node, argument: Node): void {
    const { parent } = tree.useOf(node);
    const isDropped =
      (parent?.type === "AwaitExpression" ? tree.parentOf(parent) : parent)?.type === "ExpressionStatement";
    const specifier = stringOf(argument);
    const target = specifier === undefined ? undefined : targetOf(specifier);
    if (isDropped && target && !tree.functionAround(node)) module.effects.push(target.path);
    if (isDropped || origins.followed.has(node) || (specifier !== undefined && !target)) return;
    if (specifier === undefined || !markMemberOfLoad(node, specifier)) marks.value(argument, OP.contact);
  }

  /** A class can reach `new` under another name, as from a table. The probe knows it by its value. */
  function markConstruction(node: Node): void {
    if (node.type === "CallExpression" && namePath(node.callee)?.join(".") === "Reflect.construct") {
      if (node.arguments[0]) marks.value(node.arguments[0], OP.construct);
    } else if (node.type === "NewExpression") {
      const { root } = chainOf(node.callee);
      if (!tree.bindingOf(root) || origins.of(root)) return;
      marks.around(node.callee, "(", ")");
      marks.value(node.callee, OP.construct);
    }
  }

  return (node) => {
    markConstruction(node);
    if (spies.asksOfLoading(node)) marks.first(node, tell(OP.contact));
    const argument = loadedBy(node);
    if (argument) markLoad(node, argument);
    if (node.type === "Identifier" && tree.isRead(node)) markRead(node);
    else if (node.type === "JSXElement" || node.type === "JSXFragment") markComponents(node);
    else markWrites(node);
  };
}

import type { Node } from "oxc-parser";
import { ANONYMOUS } from "../../model/anonymous.ts";
import { contextIn } from "./call-name.ts";
import type { Parsed } from "./parse.ts";
import { eachChild, type FunctionNode, isFunction, keyName, namePath } from "./walk.ts";

/** An outermost function or a method. Closures inside it are part of it. */
export interface SourceFunction {
  name: string;
  node: FunctionNode;
  /** Where it is declared: a method starts at its key. */
  start: number;
  line: number;
  endLine: number;
}

interface Naming {
  /** Enclosing namespaces. */
  prefix: string[];
  /** The binding or property that holds the value. Empty for `module.exports`, whose properties need no prefix. */
  holder?: string[];
  /** The call that the value is passed to. */
  context?: string;
}

/** `exports.total` holds `total`, and `Cart.prototype.add` holds `Cart.add`. */
function holderOfTarget(target: Node): string[] | undefined {
  const path = namePath(target)?.filter((part) => part !== "prototype");
  if (path?.[0] === "module" && path[1] === "exports") return path.slice(2);
  return path?.[0] === "exports" ? path.slice(1) : path;
}

/** An exported default with a name of its own goes by that name. */
function nameFor({ prefix, holder }: Naming, own: string | undefined): string[] {
  const isDefault = holder?.length === 0 || (holder?.length === 1 && holder[0] === "default");
  if (holder && !isDefault) return holder;
  return own ? [...prefix, own] : [isDefault ? "default" : ANONYMOUS];
}

/** The functions of a file, in source order. Several can share a name, as a getter and its setter do. */
export function functionsOf({ program, text, lineOf }: Parsed): SourceFunction[] {
  const found: SourceFunction[] = [];

  function visit(node: Node, naming: Naming, start = node.start): void {
    const { prefix, context } = naming;
    const below = (holder: string[] | undefined): void =>
      eachChild(node, (child) => visit(child, { prefix, holder, context }));
    if (isFunction(node)) {
      const own = nameFor(naming, node.id?.name).join(".");
      const name = own === ANONYMOUS ? (context ?? own) : own;
      if (node.body) found.push({ name, node, start, line: lineOf(start), endLine: lineOf(node.end - 1) });
      return;
    }
    switch (node.type) {
      case "VariableDeclarator":
        if (node.id.type === "Identifier") below([...prefix, node.id.name]);
        else below(undefined);
        break;
      case "AssignmentExpression": {
        const holder = holderOfTarget(node.left);
        below(naming.holder?.length ? naming.holder : holder);
        break;
      }
      case "ExportDefaultDeclaration":
        below(["default"]);
        break;
      case "TSExportAssignment":
        below([]);
        break;
      case "ClassDeclaration":
      case "ClassExpression":
        below(nameFor(naming, node.id?.name));
        break;
      case "Property":
      case "MethodDefinition":
      case "PropertyDefinition":
      case "AccessorProperty": {
        const key = keyName(node.key, node.computed) ?? `[${text.slice(node.key.start, node.key.end)}]`;
        const member = { prefix, holder: [...(naming.holder ?? prefix), key] };
        eachChild(node, (child, role) =>
          visit(child, member, role === "value" && isFunction(child) ? node.key.start : child.start),
        );
        break;
      }
      case "TSModuleDeclaration":
        if (node.body) visit(node.body, { prefix: [...prefix, text.slice(node.id.start, node.id.end)] });
        break;
      case "CallExpression":
      case "NewExpression": {
        const holder = naming.holder ?? definedBy(node.callee, node.arguments);
        const passed = holder ? undefined : contextIn(node, context);
        eachChild(node, (child, role) =>
          visit(child, { prefix, holder, context: role === "callee" ? context : passed }),
        );
        break;
      }
      default:
        below(naming.holder);
    }
  }

  visit(program, { prefix: [] });
  return found.sort((a, b) => a.start - b.start);
}

/** `Object.assign(Cart.prototype, { add() {} })` defines `Cart.add`. */
function definedBy(callee: Node, [target]: Node[]): string[] | undefined {
  return namePath(callee)?.join(".") === "Object.assign" && target ? holderOfTarget(target) : undefined;
}

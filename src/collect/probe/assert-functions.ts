// Knows an assert function by its value, as it may reach a test under any name: a global, a helper's export, a context.
import assert from "node:assert";
import { types } from "node:util";
import { apply, get, getOwnPropertyDescriptor, getPrototypeOf, values } from "./built-ins.ts";
import { isModule } from "./contacts.ts";
import { HIT } from "./protocol.ts";

const textOf = Function.prototype.toString;
/** Chai's all have this in their text. */
const MAKES_ASSERTION = /\bnew (\w+\.)?Assertion\d*\(/;
const known = new WeakMap<object, boolean>();

export function holdAssert(value: unknown): void {
  if (typeof value === "function") known.set(value, true);
}

/** It runs no getter of the project's, and no proxy's trap. */
function memberOf(value: unknown, key: string): unknown {
  for (let at = value; Object(at) === at && !types.isProxy(at); at = getPrototypeOf(at)) {
    const found = getOwnPropertyDescriptor(at, key);
    if (found) return found.get && isModule(at) ? get(at as object, key) : found.value;
  }
  return undefined;
}

function isLibrarys(callee: object): boolean {
  if ([assert, assert.strict].some((each) => each === callee || values(each).includes(callee))) return true;
  const text = apply(textOf, callee, []) as string;
  return MAKES_ASSERTION.test(text) && !text.includes(HIT);
}

/** `members` lead from `root` to the callee, as `t.equal` does from `common`. */
export function isAssertCallee(root: unknown, members = ""): boolean {
  const callee = members === "" ? root : members.split(".").reduce(memberOf, root);
  if (typeof callee !== "function") return false;
  if (!known.has(callee)) known.set(callee, isLibrarys(callee));
  return known.get(callee) === true;
}

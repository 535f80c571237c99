import { linesOf } from "../../render/fingerprint.ts";
import { functionsOf } from "../../source/javascript/functions.ts";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { isJavaScript } from "../../source/kinds.ts";

interface Shape {
  /** The text outside the functions' bodies: all that can run on import. */
  frame: string;
  bodies: { name: string; text: string }[];
}

function shapeOf(path: string, raw: string): Shape {
  const text = linesOf(raw).join("\n");
  const shape: Shape = { frame: "", bodies: [] };
  let at = 0;
  for (const { name, node } of functionsOf(parseJavaScript(path, text))) {
    if (!node.body || node.body.start < at) continue;
    shape.frame += `${text.slice(at, node.body.start)}\0`;
    shape.bodies.push({ name, text: text.slice(node.body.start, node.body.end) });
    at = node.body.end;
  }
  shape.frame += text.slice(at);
  return shape;
}

/** The names of the functions whose bodies differ. Undefined where anything else differs too, or that cannot be told. */
export function changedFunctions(path: string, before: string, after: string): string[] | undefined {
  if (!isJavaScript(path)) return undefined;
  try {
    const old = shapeOf(path, before);
    const now = shapeOf(path, after);
    if (old.frame !== now.frame) return undefined;
    return now.bodies.filter(({ text }, index) => text !== old.bodies[index]?.text).map(({ name }) => name);
  } catch {
    // A syntax error breaks every test that loads the file.
    return undefined;
  }
}

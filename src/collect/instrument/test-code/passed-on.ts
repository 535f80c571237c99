// A project may take its test libraries through one module of its own, as Deno's `deps.ts` does.
import { existsSync, readFileSync } from "node:fs";
import { ParseError, parseJavaScript } from "../../../source/javascript/parse.ts";
import { keyName } from "../../../source/javascript/walk.ts";
import type { Origin } from "../../../test-syntax/origins.ts";

const LIBRARY =
  /^(node:)?(assert|test)($|\/)|^(jsr:)?@std\/(assert|expect|testing)|\/std(@[\d.]+)?\/(assert|expect|testing)/;
const MAY_PASS_ON = /from\s*["'][^"'.][^"']*\b(assert|expect|test)|from\s*["']assert/;
/** What `export *` from such a library can be told to give. */
const KNOWN_NAMES: [library: RegExp, names: RegExp][] = [
  [/bdd|node:test/, /^(describe|it|test)$/],
  [/assert/, /^(assert([A-Z]\w*)?|fail|unreachable|unimplemented)$/],
  [/expect/, /^expect$/],
];

/** For each export of the file, the test library's export that it really is. */
export function passedOnBy(file: string): ((name: string) => Origin | undefined) | undefined {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (!MAY_PASS_ON.test(text)) return undefined;
  const imported = new Map<string, Origin>();
  const exported = new Map<string | undefined, Origin | undefined>();
  const whole: string[] = [];
  try {
    for (const node of parseJavaScript(file, text).program.body) {
      const specifier = "source" in node ? node.source?.value : undefined;
      if (specifier !== undefined && !LIBRARY.test(specifier)) continue;
      if (node.type === "ImportDeclaration") {
        for (const each of node.specifiers) {
          const name = each.type === "ImportSpecifier" ? keyName(each.imported, false) : undefined;
          imported.set(each.local.name, { specifier: node.source.value, name });
        }
      } else if (node.type === "ExportAllDeclaration") {
        if (node.exported) exported.set(keyName(node.exported, false), { specifier: node.source.value });
        else whole.push(node.source.value);
      } else if (node.type === "ExportNamedDeclaration") {
        for (const each of node.specifiers) {
          const name = keyName(each.local, false) ?? "";
          exported.set(keyName(each.exported, false), specifier ? { specifier, name } : imported.get(name));
        }
        if (node.declaration?.type === "FunctionDeclaration") exported.set(node.declaration.id?.name, undefined);
      }
    }
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
  }
  return (name) => {
    if (exported.has(name)) return exported.get(name);
    const specifier = whole.find((each) =>
      KNOWN_NAMES.some(([library, names]) => library.test(each) && names.test(name)),
    );
    return specifier === undefined ? undefined : { specifier, name };
  };
}

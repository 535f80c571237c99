import { utimesSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { traceMapOf } from "../../../../../src/collect/instrument/source-maps.ts";
import { whyStale } from "../../../../../src/collect/instrument/stale-build.ts";
import { scratch } from "../../../../support/scratch.ts";

const SOURCE = `import { rate } from "./rate";
interface Order { total: number }
export function fee(order: Order, floor = 5): string {
  if (!order || order.total >= 50) return 'free';
  floor++;
  return \`\${floor - rate} due\`;
}
`;

function ask(text, isSourceNewer = true, from = SOURCE, options = {}) {
  const { code, map } = transformSync(from, { loader: "ts", sourcemap: true, sourcesContent: false, ...options });
  const root = scratch({ "fee.ts": text, "fee.js": code });
  utimesSync(join(root, isSourceNewer ? "fee.js" : "fee.ts"), 1, 1);
  const built = { file: join(root, "fee.js"), path: "fee.js", text: code };
  return whyStale(built, traceMapOf(built.file, map), 0, { file: join(root, "fee.ts"), path: "fee.ts", text });
}

test("a source that was only touched still has its build", () => {
  expect(ask(SOURCE)).toBeUndefined();
});

test.each([
  ["export const a = (n) => n + 1_000 + 0xff + '\\x41';", {}],
  ["export const a = process.env.MODE === 'live';", { define: { "process.env.MODE": "'dev'" } }],
  ["const enum C { A = 1 << 2, B = 5 }\nexport const f = () => C.B;", {}],
  ["import { f as other } from './f';\nother();", { format: "cjs" }],
  ["export class B { static c = 0; #p = 1; constructor(private v) { this.#p += 2; } }", { target: "es2016" }],
  ["export async function f(o) { const { a, ...r } = { ...o }; await r; return o?.b ?? a; }", { target: "es2016" }],
  ["export function f(total) { if (total === 60 * 60) return true; return false; }", { minify: true }],
])("what a compiler rewrites in %j is no edit", (text, options) => {
  expect(ask(text, true, text, options)).toBeUndefined();
});

test.each([
  ["50", "60"],
  [">=", "<="],
  ["'free'", "'paid'"],
  ["floor - rate", "rate - floor"],
  ["floor++", "floor--"],
  ["  floor++;\n", ""],
  ["  floor++;\n", "  floor++;\n  throw new Error();\n"],
  ["}\n", "{\n"],
  [" || ", " && "],
])("an older build is stale once %j has become %j", (before, after) => {
  expect(ask(SOURCE.replace(before, after))).toContain("fee.js, which is older");
});

test("a comparison with a text that was turned round is an edit, though the build holds that operator", () => {
  const from = "export const f = (a) => a === 'x';\nexport const g = (a) => a?.b ?? 1;\n";
  expect(ask(from.replace("===", "!=="), true, from, { target: "es2016" })).toContain("older");
});

test("a build that is newer than its source is believed", () => {
  expect(ask(SOURCE.replace("50", "60"), false)).toBeUndefined();
});

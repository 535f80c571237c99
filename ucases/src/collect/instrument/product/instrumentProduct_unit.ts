import { readFileSync } from "node:fs";
import fc from "fast-check";
import { globSync } from "glob";
import { expect, test } from "vitest";
import { withoutProbes } from "../../../../../src/collect/probe/source-text.ts";
import { isValidJavaScript } from "../../../../../src/source/javascript/parse.ts";
import { REPOSITORY } from "../../../../support/cli.ts";
import { programs, runPlain, runProbed, withProbes } from "../../../../support/programs.ts";

test("any program does the same with probes and traces as without, on the same lines", () => {
  fc.assert(
    fc.property(programs, fc.boolean(), (text, trace) => {
      const { facts, code } = runProbed(text, { trace });
      expect(facts.said).toEqual(runPlain(text));
      expect(code.split("\n").length).toBe(text.split("\n").length + 2);
    }),
    { seed: 7, numRuns: 150 },
  );
});

test("any program's own text can be had back exactly", () => {
  fc.assert(
    fc.property(programs, (text) => {
      expect(withoutProbes(withProbes(text).instrumented.code).slice(0, text.length)).toBe(text);
    }),
    { seed: 8, numRuns: 150 },
  );
});

test("the JavaScript of our own dependencies parses with its probes in, traced or not", () => {
  const { dependencies } = JSON.parse(readFileSync(`${REPOSITORY}/package.json`, "utf8"));
  const files = globSync(`node_modules/{${Object.keys(dependencies)}}/**/*.{js,mjs,cjs}`, { cwd: REPOSITORY }).sort();
  const sample = fc.sample(fc.constantFrom(...files), { seed: 9, numRuns: 200 });
  const texts = sample.map((path) => ({ path, text: readFileSync(`${REPOSITORY}/${path}`, "utf8") }));
  const usable = texts.filter(({ path, text }) => text.length < 50_000 && isValidJavaScript(path, text));
  const broken = usable.filter(
    ({ path, text }, at) => !isValidJavaScript(path, withProbes(text, { path, trace: at % 2 === 1 }).instrumented.code),
  );
  expect(broken.map(({ path }) => path)).toEqual([]);
  expect(usable.length).toBeGreaterThan(150);
});

test("a line after a throw is not reported, and neither is a function that is only defined", () => {
  expect(runProbed("const f = () => say(1);\ntry {\n  null.x;\n  f();\n} catch {}").facts.lines).toEqual([2, 3]);
});

test.each([
  ["a directive stays first", 'function f() { "use strict"; say(this); }\nf();', [undefined]],
  ["a directive with no semicolon may be a whole body", 'function f() { "use server" }\nsay(f());', [undefined]],
  ["a module may have a globalThis of its own", "say(1);\nconst globalThis = 2;\nsay(globalThis);", [1, 2]],
])("%s", (_, text, said) => {
  expect(runProbed(`(() => {\n${text}\n})()`).facts.said).toEqual(said);
});

test("nothing comes between a decorator and `export`", () => {
  const { code } = withProbes("@sealed\nexport class A { m() {} }", { path: "a.ts" }).instrumented;
  expect(code).toMatch(/^__pl\(0\);@sealed\nexport class A/);
});

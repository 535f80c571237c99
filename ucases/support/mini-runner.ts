// The least that a runner does: it declares suites, hooks and tests, runs them in order, and tells the probe.
import type { Frame, Probe } from "../../src/collect/probe/probe.ts";

type Body = (...args: unknown[]) => unknown;
type Hooks = Record<"beforeAll" | "afterAll" | "beforeEach" | "afterEach", Body[]>;
type Suite = { titles: string[]; hooks: Hooks; children: (Suite | Test)[] };
type Test = { id: string; name: string; body: Body; declaredIn: Frame | undefined };

const newSuite = (titles: string[]): Suite => ({
  titles,
  hooks: { beforeAll: [], afterAll: [], beforeEach: [], afterEach: [] },
  children: [],
});

export function miniRunner(probe: Probe) {
  const top = newSuite([]);
  const tests: Test[] = [];
  let current = top;

  function describe(title: string, body: Body) {
    const outer = current;
    current = newSuite([...outer.titles, title]);
    outer.children.push(current);
    body();
    current = outer;
  }
  function test(title: string, body: Body) {
    const name = [...current.titles, title].join(" > ");
    const declared = { id: String(tests.length), name, body, declaredIn: probe.describing() };
    tests.push(declared);
    current.children.push(declared);
  }
  test.each = (rows: unknown[]) => (title: string, body: Body) => {
    for (const row of rows) test(title, () => body(...(Array.isArray(row) ? row : [row])));
  };

  async function runTest(declared: Test, suites: Suite[], parent: Frame) {
    const running = probe.beginTest({ ...declared, parent });
    try {
      for (const hook of suites.flatMap(({ hooks }) => hooks.beforeEach)) await hook();
      await declared.body();
      probe.endBody(running);
      for (const hook of suites.flatMap(({ hooks }) => hooks.afterEach)) await hook();
      probe.endTest(running, { outcome: "passed" });
    } catch (error) {
      probe.endTest(running, { outcome: "failed", error: { message: String(error) } });
    }
  }
  async function runSuite(suite: Suite, outer: Suite[], parent?: Frame) {
    const frame = probe.beginSuite(parent, suite.children.length);
    for (const hook of suite.hooks.beforeAll) await hook();
    for (const child of suite.children)
      await ("body" in child ? runTest(child, [...outer, suite], frame) : runSuite(child, [...outer, suite], frame));
    for (const hook of suite.hooks.afterAll) await hook();
    probe.endSuite(frame);
  }

  const hooks = Object.keys(top.hooks).map((name) => [name, (body: Body) => current.hooks[name].push(body)]);
  return {
    globals: { describe, context: describe, test, it: test, specify: test, ...Object.fromEntries(hooks) },
    run() {
      probe.expectTests(tests.map(({ id, name }) => ({ id, name })));
      return runSuite(top, []);
    },
  };
}

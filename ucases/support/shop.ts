// A small project whose evidence has something for every view: all four states, each kind of line, a failure,
// a timeout, traces, mutants, a waiver, and names that would break a page that did not keep them as text.
import { analyse } from "../../src/analyse/analyse.ts";
import type { Evidence, Part } from "../../src/model/evidence.ts";
import { hashText } from "../../src/model/hash.ts";
import { pack, unpack } from "../../src/model/int-set.ts";
import type { Mutant } from "../../src/model/mutation.ts";
import type { Opinion } from "../../src/model/opinion.ts";
import type { Analysis } from "../../src/model/report.ts";
import type { TestEvidence, Touch, Trace } from "../../src/model/test-evidence.ts";
import { evidenceOf, sealPart } from "../../src/model/union.ts";
import { outlineJavaScript } from "../../src/source/javascript/outline.ts";

export const ODD_NAME = '</script><img src=x onerror="document.title=1"> | `a` "b" ::c, 100%';
export const ODD_PATH = 'src/odd "<b>" #1?.ts';

export const CART = `export const LIMIT = 50;

export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += price(item);
  }
  if (sum > 1000) {
    sum -= 10;
  }
  return sum;
}

export function price(item) {
  return item.price * (item.count ?? 1);
}

export function discount(amount) {
  return amount * 0.9;
}

export function shipping(amount) {
  return amount >= 100 ? 0 : 5;
}
`;

const SOURCES: Record<string, string> = {
  "src/cart.ts": CART,
  [ODD_PATH]: 'export function odd(text) {\n  if (!text) throw new Error("</script><!--");\n  return text;\n}\n',
  "src/pay/charge.ts": "export function charge(cents) {\n  return cents + 30;\n}\n",
  "src/pay/refund.ts": "export function refund(cents) {\n  return -cents;\n}\n",
  "src/pay/retry.ts": "export function retry(job) {\n  while (!job.done) {\n    job.tries++;\n  }\n}\n",
  "src/legacy.ts": "export function oldTotal(prices) {\n  const [first] = prices;\n  return first;\n}\n",
};
const TOTAL = "ucases/src/cart/total_unit.ts";
const REFUND = "ucases/src/pay/refund/refund_unit.ts";

/** total(…) calls price twice. The second is as version 0.1.0 stored it, and its outer call ends first. */
const CALLEES = [
  { file: "src/cart.ts", line: 3, name: "total" },
  { file: ODD_PATH, line: 1, name: 'price"; end <b>' },
];
const NESTED: Trace["events"] = [
  [1, 0, 0, 0],
  [1, 1, 1, 100],
  [0, 1, 1, 300],
  [1, 2, 1, 400],
  [0, 2, 1, 500],
  [0, 0, 0, 1000],
];
const OVERLAPPING: Trace["events"] = [
  [1, 0, 0, 0],
  [1, 1, 1, 100],
  [0, 0, 0, 200],
  [0, 1, 1, 900],
];

/** `cart` replaces src/cart.ts. Lines are named by their text, so the evidence follows it. */
export function shopEvidence(cart = CART): Evidence {
  const texts = { ...SOURCES, "src/cart.ts": cart };
  const files = Object.entries(texts).map(([path, text]) => outlineJavaScript(path, text));
  const lineOf = (path: string, start: string): number =>
    texts[path].split("\n").findIndex((line) => line.trim().startsWith(start)) + 1;

  function touch(path: string, ...starts: string[]): Touch {
    const index = files.findIndex((file) => file.path === path);
    const [file, lines] = [files[index], starts.map((start) => lineOf(path, start))];
    const entered = file.functions.flatMap((each, at) =>
      lines.some((line) => each.line <= line && line <= each.endLine) ? [at] : [],
    );
    for (const at of entered) file.functions[at].executed = true;
    for (const line of lines)
      Object.assign(file.branches.find((branch) => branch.line === line) ?? {}, { taken: true });
    Object.assign(file, { listed: true, covered: pack([...unpack(file.covered), ...lines]) });
    return { file: index, lines: pack(lines), functions: pack(entered), branches: "" };
  }

  const tests: TestEvidence[] = [];
  function test(
    file: string,
    name: string,
    assertion: string | null,
    touches: Touch[],
    more: Partial<TestEvidence> = {},
  ): void {
    const before = texts[file] ?? 'import { expect, test } from "vitest";\n';
    const line = before.split("\n").length + 1;
    texts[file] = `${before}\ntest(${JSON.stringify(name)}, () => {\n  ${assertion ?? "run()"};\n});\n`;
    const checks = assertion
      ? [{ file, line: line + 1, text: assertion, count: 1, compares: "values" as const, swallowed: false }]
      : [];
    if (more.error) more.error.at = { file, line: line + 1 };
    tests.push({
      file,
      name,
      line,
      touches,
      checks,
      repeat: 0,
      grain: "case",
      outcome: "passed",
      milliseconds: 1.5,
      scopes: [],
      assertions: checks.length,
      contacts: [],
      ...more,
    });
  }

  const summing = (): Touch =>
    touch("src/cart.ts", "let sum", "for (", "sum +=", "if (sum", "return sum", "return item");
  const trace = (events: Trace["events"], calls?: Trace["calls"]): Partial<TestEvidence> => ({
    trace: { events, calls, callees: CALLEES, dropped: 0 },
  });
  test(
    "test/checkout.test.ts",
    "checkout > sums the cart",
    "expect(checkout(cart)).toBe(10)",
    [summing()],
    trace(OVERLAPPING),
  );
  test("test/checkout.test.ts", ODD_NAME, "expect(1 + 1).toBe(2)", []);
  test("test/checkout.test.ts", "accepts a text", null, [touch(ODD_PATH, "if (", "return text")]);
  test("test/checkout.test.ts", "ships abroad", null, [], { outcome: "skipped" });
  test(
    TOTAL,
    "adds the prices",
    "expect(total(items)).toBe(10)",
    [summing()],
    trace(NESTED, [{ caller: "test" }, { caller: 0 }, { caller: 0 }]),
  );
  test(TOTAL, "has the sum from its hook", "expect(sum).toBe(10)", [], { scopes: [0], flaky: true });
  test(TOTAL, "copies the sum", "expect(2 * 3 + 4).toBe(10)", []);
  test(TOTAL, "takes a long cart", null, [summing()], {
    waivers: [{ codes: ["no-assertion"], reason: "it only must not hang", line: 14 }],
  });
  test("ucases/src/cart/discount_unit.ts", "takes a tenth off", "expect(shipping(5)).toBe(5)", [
    touch("src/cart.ts", "return amount >="),
  ]);
  test(
    "ucases/src/pay/charge/charge_unit.ts",
    "adds the fee",
    "expect(charge(4200)).toBe(4225)",
    [touch("src/pay/charge.ts", "return cents")],
    {
      outcome: "failed",
      error: {
        message: "expected 4230 to be 4225",
        expected: "4225",
        actual: "4230",
        stack: "AssertionError: expected 4230 to be 4225",
      },
    },
  );
  test(
    "ucases/src/pay/retry/retry_unit.ts",
    "gives up",
    "expect(retry({})).toBe(false)",
    [touch("src/pay/retry.ts", "while", "job.tries")],
    {
      outcome: "failed",
      timeout: { kind: "busy-loop", path: [2, 3, 2, 3].map((line) => ({ file: "src/pay/retry.ts", line })) },
    },
  );
  const scopes = [{ kind: "hook" as const, touches: [summing()] }];
  files[0].loaded = touch("src/cart.ts", "export const LIMIT").lines;

  function mutant(start: string, holder: string, original: string, replacement: string, more: Partial<Mutant>): Mutant {
    const line = lineOf("src/cart.ts", start);
    const column = cart.split("\n")[line - 1].indexOf(original);
    const place = {
      file: "src/cart.ts",
      line,
      column,
      endLine: line,
      endColumn: column + original.length,
      function: holder,
    };
    return {
      ...place,
      id: start,
      original,
      replacement,
      operator: "arithmetic",
      status: "survived",
      weakness: "other",
      reachedBy: pack([0, 4]),
      killedBy: "",
      passedBy: "",
      ...more,
    };
  }
  const mutants = [
    mutant("sum +=", "total", "+=", "-=", { status: "killed", killedBy: pack([4]) }),
    mutant("if (sum", "total", "sum > 1000", "sum >= 1000", {
      operator: "boundary",
      weakness: "boundary",
      advice: "Test with `sum` exactly 1000.",
    }),
    mutant("return item", "price", "item.count ?? 1", "item.count", {
      operator: "fallback",
      weakness: "fallback",
      advice: "Test with `item.count` left out.",
    }),
    mutant("sum -=", "total", "-=", "+=", { status: "not-covered", reachedBy: "" }),
  ];

  texts[REFUND] = 'import "./missing";\n';
  const testFiles = Object.keys(texts)
    .filter((path) => !path.startsWith("src/"))
    .map((path) => ({
      path,
      hash: hashText(texts[path]),
      selected: true,
      loaded: null,
      replacementChars: [],
      waivers: [],
      claims: [],
    }));
  const faults: Part["faults"] = [
    {
      kind: "test-file",
      file: REFUND,
      line: 1,
      message: "It could not be loaded: there is no ./missing. Correct the import.",
    },
  ];
  const part = sealPart({
    ...{
      files,
      testFiles,
      tests,
      scopes,
      faults,
      notes: ["Mutants were made for src/cart.ts only."],
      mutation: { mutants, unreliable: "" },
    },
    ...{ suite: "default", shard: null, attempt: 1, tools: ["vitest"], origin: "run", rules: null },
  });
  return evidenceOf([part], Object.fromEntries(Object.values(texts).map((text) => [hashText(text), text])));
}

/** With a patch, and a baseline in which the first two tests did not exist and the legacy file was covered. */
export function shop(cart = CART): Analysis {
  const evidence = shopEvidence(cart);
  const { report } = analyse(evidence);
  const baseline = structuredClone({ ...report, verdict: "PASS" as const, tests: report.tests.slice(2), findings: [] });
  Object.assign(
    baseline.functions.find(({ name }) => name === "oldTotal"),
    { state: "measured" },
  );
  Object.assign(
    baseline.files.find(({ path }) => path === "src/legacy.ts"),
    { state: "measured", lines: { covered: [2, 3], missed: [] } },
  );
  baseline.totals.project.covered += 2;
  baseline.functions.find(({ file }) => file === "src/cart.ts").lines.covered++;
  const lines = new Map([
    ["src/cart.ts", [8, 9]],
    ["src/legacy.ts", [3]],
  ]);
  return analyse(evidence, { baseline, patch: { base: "main", lines } });
}

export const OPINION: Opinion = {
  format: "proofline-opinion",
  formatVersion: 1,
  name: "checkout page",
  rubric: { text: "Is the total easy to find?", hash: "3f9a1c0b7d2e4a65" },
  mark: 8,
  streak: 1,
  verdict: "PASS",
  reason: "round 1 reached the mark of 8",
  rounds: [
    {
      ...{
        round: 1,
        at: "2026-01-05T10:00:00Z",
        reviewer: "second-model",
        fallback: true,
        verdict: "PASS",
        repaired: false,
      },
      reason: "the lowest score, 9, reaches the mark of 8",
      scores: [{ name: "clarity", score: 9 }],
      output: "The total stands out, as in <b>return sum</b>.",
      artifacts: [{ path: "page.png", hash: "9c1d77aa02be", bytes: 48_211 }],
    },
  ],
};

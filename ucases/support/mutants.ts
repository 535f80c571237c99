import { parseMutable } from "../../src/mutate/plan/mutable-file.ts";
import { mutantsIn } from "../../src/mutate/plan/plan.ts";

export async function mutantsOf(text: string, path = "src/a.ts") {
  return mutantsIn(await parseMutable(path, text));
}

/** Each edit of these operators as `before => after`. */
export function diffs(
  text: string,
  edits: { operator: string; start: number; end: number; replacement: string }[],
  ...operators: string[]
) {
  return edits
    .filter(({ operator }) => operators.includes(operator))
    .map(({ start, end, replacement }) => `${text.slice(start, end)} => ${replacement}`.trim());
}

/** A module full of ways to fool an engine that reuses a process, in CommonJS. */
export const HAZARDS = `const LIMIT = 3;
let cached;
let count = 0;
const store = new Map();

function names() {
  if (cached === undefined) cached = ["b", "a"].sort();
  return cached;
}
function reset() {
  count = 0;
}
function bump(by = 1) {
  count += by;
  return count;
}
function put(key) {
  store.set(key, 7);
}
function get(key) {
  return store.get(key);
}
function locked(work) {
  if (process.locked) throw new Error();
  process.locked = true;
  const result = work?.();
  process.locked = false;
  return result;
}
function steps(from) {
  let taken = 0;
  while (from !== LIMIT) {
    from++;
    taken = taken ?? 0;
  }
  return from;
}
function unused() {
  return 1;
}
module.exports = { names, reset, bump, put, get, locked, steps, unused };
`;

/** Its test files, without their imports. They use `test`, `describe`, `beforeEach`, `assert` and `m`. */
export const HAZARD_TESTS = {
  cache: `test("fills the cache", () => { m.names(); });
test("reads the cache", () => assert.equal(m.names().join(), "a,b"));
test("holds the lock", () => assert.equal(m.locked(() => 5), 5));
test("takes the lock again", () => assert.equal(m.locked(() => 6), 6));
`,
  counter: `describe("a counter", () => {
  beforeEach(() => { m.reset(); });
  test("starts at one", () => assert.equal(m.bump(), 1));
});
test("walks to the limit", () => assert.equal(m.steps(1), 3));
`,
  ordered: `test("puts", () => { m.put("k"); });
test("gets what the test above put", () => assert.equal(m.get("k"), 7));
`,
};

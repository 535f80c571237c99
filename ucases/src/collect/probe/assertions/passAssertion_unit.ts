import { expect, test } from "vitest";
import { collectOne } from "../../../../support/in-process.ts";

const swallows = async (body: string) => (await collectOne(body)).checks.some((check) => check.swallowed);

test.each([
  "try { expect(double(1)).toBe(3); } catch {} expect(double(1)).toBe(2);",
  "for (const n of [2, 2, 2, 1, 2]) { try { expect(double(n)).toBe(4); } catch {} }",
  "const withRetry = (run) => { try { run(); } catch {} }; withRetry(() => expect(double(1)).toBe(3));",
  "for (const n of [1, 2]) { try { expect(double(n)).toBe(4); } catch {} }",
  "try { expect(double(1)).toBe(3); } catch (error) { expect(error.message).toBeDefined(); }",
])("a failure is swallowed in: %s", async (body) => {
  expect(await swallows(body)).toBe(true);
});

test.each([
  "let n = 0; while (true) { try { expect(double(++n)).toBe(6); break; } catch {} }",
  "expect(() => expect(double(1)).toBe(3)).toThrow();",
  "try { assert.equal(double(1), 3); } catch (error) { expect(error.actual).toBe(2); }",
])("a failure is meant in: %s", async (body) => {
  expect(await swallows(body)).toBe(false);
});

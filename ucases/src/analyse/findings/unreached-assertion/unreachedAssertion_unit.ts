import { expect, test } from "vitest";
import { collectOne, collectTests } from "../../../../support/in-process.ts";

const codesOf = async (body: string) => (await collectOne(`const got = double(1); expect(got).toBe(2); ${body}`)).codes;

test.each([
  "if (got > 5) expect(got).toBe(99);",
  "for (const each of seen) expect(each).toBe(1);",
  'try { check(1); } catch (error) { expect(error.message).toBe("negative"); }',
  "if (got === 2) return; expect(got).toBe(3);",
])("unreached: %s", async (body) => {
  expect(await codesOf(body)).toEqual(["unreached-assertion"]);
});

test.each([
  "if (got > 5) expect.unreachable();",
  "if (got !== 2) expect(got).toBe(2);",
  'if (process.platform === "aix") expect(got).toBe(3);',
  "const isSlow = Boolean(process.env.NO_SUCH_THING); if (!isSlow) return; expect(got).toBe(3);",
  'if (typeof Bun !== "undefined") expect(got).toBe(3);',
  "await later(1).catch((error) => expect(error).toBeUndefined());",
  "try { expect(double(2)).toBe(4); } catch { expect(double(2)).toBe(5); }",
  "try { expect(double(2)).toBe(5); } catch { expect(double(2)).toBe(4); }",
])("honest: %s", async (body) => {
  expect(await codesOf(body)).toEqual([]);
});

test("the rows of a table count together, and get one finding", async () => {
  const { report } = await collectTests(`test.each([1, 2])("row", (n) => {
    if (isEven(n)) expect(double(n)).toBe(4);
    else expect(double(n)).toBe(2);
    if (n > 2) expect(double(n)).toBe(6);
  });`);
  expect(report.findings).toMatchObject([{ message: expect.stringContaining("at line 4 never ran") }]);
});

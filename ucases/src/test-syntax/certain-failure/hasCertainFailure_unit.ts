import { expect, test } from "vitest";
import { hasCertainFailure } from "../../../../src/test-syntax/certain-failure.ts";

const inGo = (body: string) =>
  hasCertainFailure("a_test.go", `package a\nfunc TestA(t *testing.T) {\n${body}\n}\n`, 2, 3);
const inPython = (...lines: string[]) =>
  hasCertainFailure("test_a.py", `def test_a():\n${lines.map((line) => `    ${line}\n`).join("")}`, 1, 2);

test.for([
  'Fee(1); t.Fatal("broken")',
  't.Log(Fee(1))\nif Fee(1) != 5 { t.Error("no") }\nt.Fail()',
  'Fee(1); t.Run("inner", func(u *testing.T) { u.Errorf("broken") })',
  'Fee(1); if 1 != 2 { t.Fatal("broken") }',
  "Fee(1); require.Equal(t, 1, 2)",
  'Fee(1); panic("broken")',
])("this Go fails whatever the product does: %s", async (body) => {
  expect(await inGo(body)).toBe(true);
});

test.for([
  'if Fee(1) != 0 { t.Fatal("no") }',
  'defer func() { recover() }(); Fee(-1); t.Fatal("no panic")',
  'for _, each := range Fees() { if each == 0 { return } }\nt.Fatal("none is free")',
  "for _, each := range Faults() { t.Error(each) }",
  "if Fee(1) == 0 { t.Skip() }\nt.Fail()",
  'logger.Error("a"); assert.Equal(t, 1, Count())',
  'app.Run("a", func() { t.Fatal("it was called") })',
  "checkFee(t, 100, 0)",
])("the product can make this Go pass: %s", async (body) => {
  expect(await inGo(body)).toBe(false);
});

test("in Python a failure is certain only where nothing guards it or leaves before it", async () => {
  expect(await inPython("assert fee(1) == 5", "assert False")).toBe(true);
  expect(await inPython("fee(1)", 'pytest.fail("broken")')).toBe(true);
  expect(await inPython("if fee(1):", '    pytest.fail("no")')).toBe(false);
  expect(await inPython("try:", "    fee(-1)", "except ValueError:", "    return", "assert False")).toBe(false);
});

import { expect, test } from "vitest";
import { refusalsOf } from "../../../../../src/guard/candidate/admission.ts";
import { DEFAULT_RULES } from "../../../../../src/model/default-rules.ts";

const PATH = "ucases/src/cart/total_unit.ts";
const refused = (path: string, content = "test();") => refusalsOf([{ path, content }], DEFAULT_RULES.conventions)[0];

test.for([PATH, "packages/a b/ucases/src/é/Cart.add_unit.tsx", "ucases/src/[id]/GET_unit.js"])(
  "%s is taken",
  (path) => {
    expect(refused(path, 'expect("\\uFFFD 😀");')).toBeUndefined();
  },
);

test.for([
  "src/cart.ts",
  "ucases/../src/cart/total_unit.ts",
  `../${PATH}`,
  `/${PATH}`,
  `C:/${PATH}`,
  "ucases\\src\\cart\\total_unit.ts",
  "ucases//cart/total_unit.ts",
  `.GIT/${PATH}`,
  `node_modules/a/${PATH}`,
  `--a/${PATH}`,
  "ucases/src/a\nb/total_unit.ts",
])("%j is outside the test folder", (path) => {
  expect(refused(path)?.message).toContain("outside the test folder");
});

test.for(["ucases/support/data.ts", "ucases/total_unit.ts", `${PATH}.snap`])("%s is no owner file", (path) => {
  expect(refused(path)?.message).toContain("no owner file");
});

test("damaged text is refused with its line and column, whatever the line ends", () => {
  expect(refused(PATH, "a\r\nb\r😀\uFFFD")).toMatchObject({
    line: 3,
    column: 2,
    message: expect.stringContaining("U+FFFD"),
  });
  expect(refused(PATH, "a\ud83d")).toMatchObject({ line: 1, column: 2 });
  expect(refused(PATH, "a\0")?.message).toContain("NUL");
  expect(refused(PATH, " \n")?.message).toContain("empty");
  expect(refused(PATH, "é".repeat(140_000))?.message).toContain("256 KB");
});

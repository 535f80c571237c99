import { expect, test } from "vitest";
import { reassign } from "../../../../../src/service/review/revise.ts";
import { CART_TEXT, desk, remote } from "../../../../support/review.ts";

test("it moves the path to a function that exists, keeps relative imports true, and sends the test back to be run", async () => {
  const api = await desk({}, remote({ "src/cart.js": CART_TEXT, "src/pay/card.ts": "export function charge() {}" }));
  const text = (up: string) =>
    `import type { A } from "${up}src/a.ts";\nimport { charge } from '${up}src/pay/card.ts';\nvi.mock("${up}src/cart.js");\nexpect("../kept");\n`;
  await api.submit("ucases/src/cart/total_unit.ts", text("../../../"));
  const row = await api.service.db.selectFrom("candidates").selectAll().executeTakeFirstOrThrow();
  const to = (file: string, name: string) => reassign(api.service, row, { file, name }, "reviewer");

  await expect(to("src/pay/card.ts", "charg")).rejects.toThrow("The nearest is charge");
  await expect(to("src/none.ts", "charge")).rejects.toThrow("no source file src/none.ts");
  await expect(to("../card.ts", "charge")).rejects.toMatchObject({ status: 422 });
  expect(await to("src/pay/card.ts", "charge")).toMatchObject({
    state: "submitted",
    path: "ucases/src/pay/card/charge_unit.ts",
    name: "charge",
    content: text("../../../../"),
    submittedPath: row.path,
  });
});

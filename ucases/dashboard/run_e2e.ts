import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { lacksChromium, openPage } from "../support/browser.ts";
import { reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { CART } from "../support/shop.ts";

const TESTS = `import { expect, test } from "vitest";
import { total } from "../../../src/cart.js";

test("adds three prices", () => {
  expect(total([{ price: 1 }, { price: 2 }, { price: 3 }])).toBe(6);
});
test("adds tax", () => {
  const sum = total([{ price: 10 }]);
  expect(sum).toBe(12);
});
`;

test.skipIf(lacksChromium())("a real run's trace and failure reach the page", async () => {
  const files = { "package.json": '{"type":"module"}', "src/cart.js": CART, "ucases/src/cart/total_unit.js": TESTS };
  const root = scratch(files, installed("vitest@4"));
  await reportOf(root, ["run", "--runner", "vitest", "--trace", "three prices"]);
  const { page, problems } = await openPage(pathToFileURL(join(root, "reports/proofline/index.html")).href);

  await page.getByRole("link", { name: "adds tax" }).click();
  expect(await page.locator(".line.failing").innerText()).toMatch(/^9\s+expect\(sum\)\.toBe\(12\);/);
  expect(await page.locator(".values pre").allInnerTexts()).toEqual(["12", "10"]);

  await page.getByRole("link", { name: "Tests", exact: true }).click();
  await page.getByRole("link", { name: "adds three prices" }).click();
  await page.locator(".diagram").getByText("price ×3").waitFor();
  const tree = await page.locator("section", { hasText: "Call tree" }).innerText();
  expect(tree).toMatch(/Checked: .*total\s+src\/cart\.js:3\s+1\s.*price\s+src\/cart\.js:14\s+3\s/s);
  expect(problems).toEqual([]);
});

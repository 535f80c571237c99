import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { linkToTest } from "../../src/render/links.ts";
import { lacksChromium, openPage, scrollsSideways, seriousFaults } from "../support/browser.ts";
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
test("prints a receipt", () => {
  const receipt = \`
Total: \${total([])}
\`;
  expect(receipt).toContain("Total: 0");
  // Its last line.
});
`;

const QUOTE = `const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export async function price() { await wait(30); return 1; }
export async function stock() { await wait(10); return 2; }
export function aFunctionWithAVeryLongNameIndeed() {}
export async function quote() {
  setTimeout(() => aFunctionWithAVeryLongNameIndeed());
  setTimeout(aFunctionWithAVeryLongNameIndeed);
  return await Promise.all([price(), stock()]);
}
`;

const ASYNC_TESTS = `import { describe, expect, test } from "vitest";
import { price, quote, stock } from "./src/quote.js";

test("quotes", async () => {
  expect(await quote()).toEqual([1, 2]);
});
describe.concurrent("at once", () => {
  test("prices twice", async () => {
    expect((await price()) + (await price())).toBe(2);
  });
  test("stocks twice", async () => {
    expect((await stock()) + (await stock())).toBe(4);
  });
  test.each([1, 2])("row %i", async () => {
    expect(await stock()).toBe(2);
  });
});
`;

describe.skipIf(lacksChromium())("a real run's page", () => {
  let url: string;
  beforeAll(async () => {
    const files = {
      "package.json": '{"type":"module"}',
      "src/cart.js": CART,
      "src/quote.js": QUOTE,
      "ucases/src/cart/total_unit.js": TESTS,
      "quote.test.js": ASYNC_TESTS,
    };
    const root = scratch(files, installed("vitest@4"));
    await reportOf(root, ["run", "--runner", "vitest", "--trace", "three prices|quote"]);
    url = pathToFileURL(join(root, "reports/proofline/index.html")).href;
  });

  async function rowsOf(page, name: string) {
    await page.goto(url + linkToTest({ file: "quote.test.js", name }));
    await page.getByRole("heading", { name: name.replace(/.* > /, "") }).waitFor();
    await page.getByText("Checked: each caller").waitFor();
    return page.locator(".calls tbody tr").evaluateAll((rows) =>
      rows.map((row) => {
        const indent = "  ".repeat(row.querySelector(".branch").style.getPropertyValue("--depth"));
        const words = [...row.querySelectorAll("a, .tag")].map((each) => each.textContent);
        return `${indent}${words.join(", ")} ×${row.cells[1].textContent}`;
      }),
    );
  }

  test("shows a failure and a trace", async () => {
    const { page, problems } = await openPage(url);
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

  test("shows all of a test that holds an unindented template", async () => {
    const { page } = await openPage(
      url + linkToTest({ file: "ucases/src/cart/total_unit.js", name: "prints a receipt" }),
    );
    await page.getByRole("heading", { name: "prints a receipt" }).waitFor();
    expect(await page.locator("#view").innerText()).toContain("// Its last line.");
  });

  test("draws calls that overlap side by side under their real caller, with no label across a bar", async () => {
    const { page, problems } = await openPage(url);
    expect(await rowsOf(page, "quotes")).toEqual([
      "quote ×1",
      "  price ×1",
      "    wait ×1",
      "  stock ×1",
      "    wait ×1",
      "  quote › callback, ran later ×1",
      "    aFunctionWithAVeryLongNameIndeed ×1",
      "aFunctionWithAVeryLongNameIndeed, caller unknown ×1",
    ]);
    await page.locator(".diagram svg").waitFor();
    const boxesOf = (selector: string) =>
      page.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    const sharesWidth = (a, b) => a.left < b.right && b.left < a.right;
    const sharesHeight = (a, b) => a.top < b.bottom && b.top < a.bottom;

    const times = await boxesOf(".call-bars .under-way");
    expect(sharesWidth(times[1], times[3])).toBe(true);
    const bars = await boxesOf(".diagram .activations rect");
    expect([sharesHeight(bars[1], bars[3]), sharesWidth(bars[1], bars[3])]).toEqual([true, false]);
    const labels = await boxesOf(".diagram .messageText");
    expect(labels).toHaveLength(8);
    const [note] = await boxesOf(".diagram text:has-text('side by side · price, stock')");
    expect([note.top > labels[0].top, note.bottom < labels[1].top]).toEqual([true, true]);
    expect(labels.filter((label) => bars.some((bar) => sharesWidth(label, bar)))).toEqual([]);

    expect(await seriousFaults(page)).toEqual([]);
    await page.setViewportSize({ width: 375, height: 800 });
    expect(await scrollsSideways(page)).toBe(false);
    expect(problems).toEqual([]);
  });

  test("gives tests that ran at once their own calls, and says where it cannot tell", async () => {
    const { page } = await openPage(url);
    expect(await rowsOf(page, "at once > prices twice")).toEqual(["price ×2", "  wait ×2"]);
    expect(await rowsOf(page, "at once > stocks twice")).toEqual(["stock ×2", "  wait ×2"]);
    expect(await rowsOf(page, "at once > row 1")).toContain("stock, maybe another test’s ×1");
  });
});

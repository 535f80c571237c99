import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { renderDashboard } from "../../src/render/dashboard.ts";
import { linkTo, linkToFile, linkToTest } from "../../src/render/links.ts";
import { lacksChromium, openPage, scrollsSideways, seriousFaults } from "../support/browser.ts";
import { scratch } from "../support/scratch.ts";
import { ODD_NAME, ODD_PATH, OPINION, shop } from "../support/shop.ts";

const TOTAL = "ucases/src/cart/total_unit.ts";
const CHECKOUT = "test/checkout.test.ts";
const FAILING = linkToTest({ file: "ucases/src/pay/charge/charge_unit.ts", name: "adds the fee" });

/** Each view's link, and a text that shows it has been drawn from the right data. */
const VIEWS = [
  ["#/", "What to do next"],
  [linkTo("findings"), "it only must not hang"],
  [linkTo("findings", "", { sort: "file" }), "line 11"],
  [linkTo("files"), "legacy.ts"],
  [linkTo("functions"), "oldTotal"],
  [linkTo("tests"), "ships abroad"],
  [linkToFile("src/cart.ts", 8), "1 of its 2 branches was taken"],
  [linkToFile(ODD_PATH), '"</script><!--"'],
  [linkTo("graph"), "discount · cart.ts"],
  [FAILING, "expected 4230 to be 4225"],
  [linkToTest({ file: "ucases/src/pay/retry/retry_unit.ts", name: "gives up" }), "job.tries++"],
  [linkToTest({ file: TOTAL, name: "adds the prices" }), 'price"; end <b> ×2 · 300 µs'],
  [linkToTest({ file: CHECKOUT, name: "checkout > sums the cart" }), "This trace has no callers."],
  [linkTo("mutants"), "if (sum >= 1000) {"],
  [linkTo("patch"), "sum -= 10;"],
  [linkTo("baseline"), "83.3%"],
  [linkTo("opinions"), "as in <b>return sum</b>"],
  [linkTo("marks"), "No marks yet"],
];

describe.skipIf(lacksChromium())("the one file, offline", () => {
  let [url, bare] = ["", ""];
  beforeAll(async () => {
    const page = (source: boolean) =>
      renderDashboard(shop(), {
        source,
        title: "shop",
        opinions: [OPINION],
        tools: ["vitest"],
        writtenAt: new Date("2026-01-05T10:00:30Z"),
      });
    const folder = scratch({ "index.html": await page(true), "bare.html": await page(false) });
    [url, bare] = ["index.html", "bare.html"].map((name) => pathToFileURL(join(folder, name)).href);
  });
  const shown = (page, text: string) =>
    page.locator("main").getByText(text).filter({ visible: true }).first().waitFor();

  test.each([
    ["light, wide", { width: 1280, colorScheme: "light" }],
    ["dark, on a phone", { width: 390, colorScheme: "dark" }],
  ] as const)("shows every view %s with no error, request, sideways scroll or serious fault", async (_, options) => {
    const { page, problems, requests } = await openPage(url, { ...options, offline: true });
    for (const [link, text] of VIEWS) {
      await page.goto(url + link);
      await shown(page, text);
      await page.locator(".diagram:empty").waitFor({ state: "detached" });
      expect([link, await scrollsSideways(page), await seriousFaults(page)]).toEqual([link, false, []]);
    }
    expect([problems, requests]).toEqual([[], [url]]);
  });

  test("answers on its first page with scripts off", async () => {
    const { page } = await openPage(url, { javaScriptEnabled: false });
    const text = await page.locator("main").innerText();
    expect(text).toMatch(/^FAIL.*2 findings block.*Whole project\s+72\.2%.*Executed code\s+86\.6%/s);
    expect(text).toMatch(/Measured.*Ran at 0%.*Not run.*Collection failed/s);
    expect(text).toMatch(/adds the fee.*copies the sum.*takes a tenth off.*refund_unit\.ts/s);
    expect(text).toContain(ODD_NAME);
    expect(text).toContain("2 failed; 8 passed: 3 prove nothing, 2 excused; 1 skipped");
    expect(text).toContain("From vitest · Report written 2026-01-05 10:00 UTC");
    expect(await page.locator(".map .tile").count()).toBe(6);
  });

  test("goes from the map to a line, to its tests with the owners first, to a test's lines, and back", async () => {
    const { page } = await openPage(url);
    await page.locator(".map").getByText("cart.ts", { exact: true }).click();
    await page.getByText("let sum = 0;").click();
    const tests = page.getByRole("complementary", { name: "Line 4" }).locator(".tests a");
    await tests.first().waitFor();
    expect(await tests.allInnerTexts()).toEqual([
      "adds the prices",
      "has the sum from its hook",
      "takes a long cart",
      "checkout > sums the cart",
    ]);
    await tests.first().click();
    await page.locator(".entered").getByRole("link", { name: "price" }).click();
    await shown(page, "Showing the 6 lines");
    expect(await page.locator(".traced .number").allInnerTexts()).toEqual(["4", "5", "6", "8", "11", "15"]);

    await page.goBack();
    await page.getByRole("heading", { name: "adds the prices" }).waitFor();
    await page.goBack();
    await page.getByRole("heading", { name: "Line 4" }).waitFor();
    await page.goBack();
    await page.getByRole("heading", { name: "What to do next" }).waitFor();
  });

  test("marks a failure's line, and claims no callers for a trace that version 0.1.0 stored", async () => {
    const { page } = await openPage(url + FAILING);
    expect(await page.locator(".line.failing .text").innerText()).toContain("toBe(4225)");
    await page.goto(url + linkToTest({ file: TOTAL, name: "adds the prices" }));
    await shown(page, "Checked: each caller");
    expect(await page.locator(".raw table").isVisible()).toBe(false);
    await page.goto(url + linkToTest({ file: CHECKOUT, name: "checkout > sums the cart" }));
    await shown(page, "This trace has no callers.");
    expect(await page.locator("#view").innerText()).not.toMatch(/Checked:|Call tree|Sequence/);
    expect(await page.locator(".calls tbody tr").count()).toBe(2);
    expect(await page.locator(".calls button.twist").count()).toBe(0);
    await page.locator(".raw summary").click();
    expect(await page.locator(".raw tbody tr:visible").count()).toBe(4);
  });

  test("keeps a filter and an order in the URL, through a reload", async () => {
    const { page } = await openPage(url + linkTo("functions"));
    const names = () => page.locator("#view tbody [data-row]").allInnerTexts();
    await page.getByRole("searchbox").fill("cart");
    await page.getByRole("button", { name: /^Measured/ }).click();
    await page.getByRole("button", { name: "Function", exact: true }).click();
    await page.reload();
    await page.getByRole("searchbox").waitFor();
    expect(await names()).toEqual(["price", "shipping", "total"]);
  });

  test("can be worked by keys alone", async () => {
    const { page, problems } = await openPage(url);
    await page.keyboard.press("/");
    await page.getByRole("combobox").fill("shipping");
    await page.getByRole("option").first().waitFor();
    expect(await seriousFaults(page)).toEqual([]);
    await page.keyboard.press("Enter");
    for (const [key, line] of [
      ["Shift", 22],
      ["n", 23],
      ["n", 8],
      ["n", 15],
      ["n", 19],
      ["k", 18],
    ]) {
      await page.keyboard.press(key);
      await page.getByRole("heading", { name: `Line ${line}` }).waitFor();
    }
    await page.keyboard.press("2");
    await page.getByRole("heading", { name: "Findings" }).waitFor();
    for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("heading", { name: "takes a tenth off" }).waitFor();
    expect(problems).toEqual([]);
  });

  test("keeps a test's name as text, and runs no script that it did not bring", async () => {
    const { page, problems } = await openPage(url);
    await page.getByRole("link", { name: ODD_NAME }).click();
    expect(await page.locator("#view h1").innerText()).toBe(ODD_NAME);
    expect([await page.locator("img").count(), problems]).toEqual([0, []]);
    await page.evaluate(
      `document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }))`,
    );
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });

  test("copies a diagram's source", async () => {
    const { page } = await openPage(url + linkTo("graph", "src/pay"), {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.getByRole("button", { name: "Copy source" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    expect(await page.evaluate("navigator.clipboard.readText()")).toMatch(/^flowchart LR\n.*T0 == "1 test" ==> F0/s);
  });

  test("prints light, without its controls", async () => {
    const { page } = await openPage(url, { colorScheme: "dark" });
    await page.emulateMedia({ media: "print" });
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(255, 255, 255)");
    expect(await page.getByRole("navigation").isVisible()).toBe(false);
  });

  test("still tells who ran a line when the source is left out", async () => {
    const { page, problems } = await openPage(bare + linkToFile("src/cart.ts", 4));
    await shown(page, "adds the prices");
    expect(await page.locator("#L4").innerText()).toMatch(/^Line 4\s+Run by 4 tests, with its owner$/);
    expect(await page.locator("#L9").innerText()).toMatch(/^Line 9\s+Missed$/);
    for (const [link, text] of [
      [FAILING, "Its message is not in this report."],
      [linkTo("patch"), "Missed line 9"],
      [linkTo("mutants"), "Run by 2 tests"],
    ]) {
      await page.goto(bare + link);
      await shown(page, text);
    }
    expect(problems).toEqual([]);
  });

  test("says so where a link names nothing", async () => {
    const { page, problems } = await openPage(url);
    for (const [link, text] of [
      ["#/constructor", "no such view"],
      ["#/file/%E0", "no file %E0"],
      ["#/test/a?name=b", "no test named"],
    ]) {
      await page.goto(url + link);
      await shown(page, text);
    }
    expect(problems).toEqual([]);
  });
});

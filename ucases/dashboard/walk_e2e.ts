import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "puppeteer-core";
import { beforeAll, describe, expect, test } from "vitest";
import { renderDashboard } from "../../src/render/dashboard.ts";
import { linkTo, linkToFile } from "../../src/render/links.ts";
import { lacksBrowser, openIn } from "../support/both-browsers.ts";
import { LONG_FILE, longProject } from "../support/long-project.ts";
import { scratch } from "../support/scratch.ts";

let url = "";
let changeUrl = "";
beforeAll(async () => {
  const render = (isChange: boolean) => renderDashboard(longProject({ isChange }), { source: true });
  const folder = scratch({ "index.html": await render(false), "change.html": await render(true) });
  [url, changeUrl] = ["index.html", "change.html"].map((name) => pathToFileURL(join(folder, name)).href);
});

/** A selector, and a text that the element holds. */
type Target = [selector: string, text?: string];

const find = (page: Page, [selector, text = ""]: Target) =>
  page.waitForFunction(
    (css, words) =>
      [...document.querySelectorAll(css)].find((each) => each.textContent.includes(words) && each.checkVisibility()),
    {},
    selector,
    text,
  );
const click = async (page: Page, target: Target) => (await find(page, target)).click();
const traverse = (page: Page, steps: number) => page.evaluate((by) => history.go(by), steps);
const follow = (page: Page, link: string) => page.evaluate((to) => location.assign(to), link);

/** Where it is in the window, once the page has stood still for a few frames. */
async function topOf(page: Page, target: Target): Promise<number> {
  return (await find(page, target)).evaluate(async (element) => {
    const tops = [];
    while (tops.length < 4 || new Set(tops.slice(-4)).size > 1) {
      await new Promise(requestAnimationFrame);
      tops.push(element.getBoundingClientRect().top);
    }
    return tops.at(-1);
  });
}

async function expectAt(page: Page, target: Target, top: number): Promise<void> {
  const distance = async () => Math.abs((await topOf(page, target)) - top);
  await expect.poll(distance, { timeout: 60_000, message: target.join(" ") }).toBeLessThan(2);
}

async function scrollTo(page: Page, target: Target, block: ScrollLogicalPosition = "center"): Promise<number> {
  await (await find(page, target)).evaluate((element, where) => element.scrollIntoView({ block: where }), block);
  return topOf(page, target);
}

/** Goes to another view and comes Back, then reloads. Each time, the target must be where it was. */
async function expectKept(page: Page, target: Target): Promise<void> {
  const top = await scrollTo(page, target);
  expect(await page.evaluate("scrollY")).toBeGreaterThan(300);
  await follow(page, linkTo("marks"));
  await find(page, ["h1", "Marks"]);
  await traverse(page, -1);
  await expectAt(page, target, top);
  await page.reload();
  await expectAt(page, target, top);
}

for (const browser of ["chromium", "firefox"] as const) {
  describe.skipIf(lacksBrowser(browser))(`in ${browser}`, () => {
    test("a walk from the first page to a line of a long file, to its test and back, keeps the reader's place", async () => {
      const { page, problems } = await openIn(browser, url);
      await click(page, ["summary", "56 more"]);
      await expectKept(page, ["#overview a", "case 399"]);

      await click(page, [".map .tile"]);
      const line: Target = ["#L424[aria-selected=true]"];
      const link: Target = [".panel a", "case 301"];
      await scrollTo(page, ["#L424"]);
      await click(page, ["#L424"]);
      await click(page, [".panel summary", "test/part1.test.ts"]);
      await click(page, [".panel button", "Show more"]);
      const linkTop = await scrollTo(page, link, "nearest");
      const lineTop = await topOf(page, line);
      const expectLine = async () => {
        await expectAt(page, line, lineTop);
        await expectAt(page, link, linkTop);
      };
      await click(page, link);
      await find(page, ["h1", "case 301"]);
      await traverse(page, -1);
      await expectLine();
      expect(await page.evaluate("document.activeElement.textContent")).toBe("case 301");
      await page.reload();
      await expectLine();
      await traverse(page, -1);
      await find(page, ["h2", "What to do next"]);
      await traverse(page, 1);
      await expectLine();

      await follow(page, linkTo("graph"));
      await find(page, [".diagram svg", "step70"]);
      expect(problems).toEqual([]);
    });

    test("the first page of a change keeps the lines that were opened, and the one that was selected", async () => {
      const { page, problems } = await openIn(browser, changeUrl);
      await click(page, [".skipped-lines button"]);
      await scrollTo(page, ["[data-line='422']"]);
      await click(page, ["[data-line='422'] button.number"]);
      await click(page, [".chosen summary", "test/part1.test.ts"]);
      await expectKept(page, [".chosen a", "case 9"]);
      expect(await page.$eval(".chosen", (line) => line.textContent)).toContain("Never true");
      expect([(await page.$$("[data-line='11']")).length, problems]).toEqual([1, []]);
    });
  });
}

describe.skipIf(lacksBrowser("chromium"))("Back and reload", () => {
  const MORE: Target = ["#view button", "Show more"];

  test("keep the filter, order, paging, opened lists and scroll of the lists", async () => {
    const { page, problems } = await openIn("chromium", url + linkTo("tests"));
    await (await find(page, ["input[type=search]"])).type("c");
    await click(page, [".chips button", "Clear"]);
    await click(page, ["th button", "Test"]);
    await click(page, MORE);
    await expectKept(page, ["#view a", "case 300"]);
    expect(page.url()).toContain("#/tests?q=c&show=clear&sort=test");

    await follow(page, linkTo("patch"));
    await find(page, ["h1", "Patch"]);
    await click(page, MORE);
    await expectKept(page, ["#view .line", "no input for step 60"]);

    await follow(page, linkTo("mutants"));
    await find(page, ["h1", "Mutants"]);
    await click(page, MORE);
    await click(page, [".mutant:nth-child(20) summary"]);
    await click(page, [".mutant button", "Show more"]);
    await expectKept(page, [".mutant:nth-child(20) a", "case 29"]);
    expect([(await page.$$("#view details[open]")).length, problems]).toEqual([1, []]);
  });

  test("on a phone, show where the reader scrolled to, rather than the line that the link named", async () => {
    const { page } = await openIn("chromium", url + linkToFile(LONG_FILE, 724), 390);
    await expectAt(page, ["#L724"], 270);
    await page.evaluate(() => {
      // As Safari does when the URL has changed too often.
      history.replaceState = () => {
        throw new DOMException("Too many calls", "SecurityError");
      };
    });
    await page.keyboard.press("j");
    await find(page, ["h2", "Line 725"]);
    const top = await scrollTo(page, ["#L200"]);
    expect(page.url()).toContain("line=724");
    await page.reload();
    await expectAt(page, ["#L200"], top);
    expect(await page.$eval(".panel h2", (heading) => heading.textContent)).toBe("Line 725");
  });
});

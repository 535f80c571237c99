import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll } from "vitest";
import { CHROMIUM_FLAGS, chromiumPath } from "../../scripts/chromium.mjs";
import { lacks } from "./needs.ts";

let launched: Promise<Browser> | undefined;
afterAll(async () => {
  await (await launched)?.close();
});

/** For `describe.skipIf(lacksChromium())`. */
export function lacksChromium(): boolean {
  return lacks("chromium", chromiumPath());
}

export interface Opened {
  page: Page;
  /** Console errors, uncaught errors, and requests to anywhere but the page's own origin. It should stay empty. */
  problems: string[];
  /** Every URL that the page asked for, `data:` aside. */
  requests: string[];
}

/** A page in a fresh profile. One browser serves the whole test file, and closes when the file ends. */
export async function openPage(
  url: string,
  { width = 1280, ...options }: BrowserContextOptions & { width?: number } = {},
): Promise<Opened> {
  launched ??= chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  const context = await (await launched).newContext({ viewport: { width, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const [problems, requests]: [string[], string[]] = [[], []];
  const home = new URL(url);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => {
    const { protocol, host } = new URL(request.url());
    if (protocol === "data:" || protocol === "blob:") return;
    requests.push(request.url());
    if (protocol !== home.protocol || host !== home.host) problems.push(`A request to ${request.url()}`);
  });
  await page.goto(url);
  return { page, problems, requests };
}

/** What axe finds serious or critical on the page as it stands, one line each. */
export async function seriousFaults(page: Page): Promise<string[]> {
  // Evaluated rather than added as a script, which the page's policy would refuse.
  if (!(await page.evaluate("'axe' in window"))) {
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  }
  return page.evaluate(`axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) => violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html, failureSummary }) => id + ": " + html + " " + failureSummary)))`);
}

export function scrollsSideways(page: Page): Promise<boolean> {
  return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth");
}

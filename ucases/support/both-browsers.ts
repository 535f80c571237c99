// For a test that runs in Chromium and in Firefox. Playwright drives only its own build of Firefox, so these use
// Puppeteer, which speaks WebDriver BiDi to a stock one. Each browser gets a scratch profile.
import puppeteer, { type Browser, type LaunchOptions, type Page } from "puppeteer-core";
import { afterAll } from "vitest";
import { CHROMIUM_FLAGS, chromiumPath } from "../../scripts/chromium.mjs";
import { lacks, onPath } from "./needs.ts";

const BROWSERS = {
  chromium: { browser: "chrome", executablePath: chromiumPath(), args: [...CHROMIUM_FLAGS, "--no-sandbox"] },
  firefox: {
    browser: "firefox",
    executablePath: process.env.PROOFLINE_FIREFOX ?? onPath("firefox-esr", "firefox"),
    // Puppeteer turns off updates and telemetry. With no names resolved, what is left goes nowhere.
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
} satisfies Record<string, LaunchOptions>;
export type BrowserName = keyof typeof BROWSERS;

const launched = new Map<BrowserName, Promise<Browser>>();
afterAll(async () => {
  for (const browser of launched.values()) await (await browser).close();
});

export function lacksBrowser(name: BrowserName): boolean {
  return lacks(name, BROWSERS[name].executablePath ?? false);
}

/** `problems` gathers console errors and uncaught ones. It should stay empty. */
export async function openIn(
  name: BrowserName,
  url: string,
  width = 1280,
): Promise<{ page: Page; problems: string[] }> {
  const browser = launched.get(name) ?? puppeteer.launch({ ...BROWSERS[name], timeout: 120_000 });
  launched.set(name, browser);
  const page = await (await browser).newPage();
  const problems: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  await page.setViewport({ width, height: 900 });
  await page.goto(url);
  return { page, problems };
}

// Starts the user's own Chromium or Chrome, able to reach one host and port and nothing else.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { delimiter, join, resolve } from "node:path";
import type { Browser, BrowserType } from "playwright-core";
import { messageOf, UsageError } from "../../../model/errors.ts";
import { portOf } from "./product.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
/** Where installers put it without adding to PATH. */
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];
/** Checked here and not by the peer's range, which would stop an install for people who never use a critic. */
const OLDEST_PLAYWRIGHT = "1.51";
/** Playwright's words, and Chromium's own where its helper is refused a namespace or is wrongly installed. */
const NO_SANDBOX = /sandboxing failed|No usable sandbox|SUID sandbox|new namespace|sandbox\/linux\//i;
const ADVICE = "Install Chromium or Chrome, or give its path with --browser or PROOFLINE_CHROMIUM.";

function findChromium(root: string, named: string | undefined): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = (name: string): string[] => folders.map((folder) => join(folder, name));
  const choices = named ? [resolve(root, named), ...onPath(named)] : [...NAMES.flatMap(onPath), ...PLACES];
  const found = choices.find((path) => existsSync(path));
  if (found) return found;
  throw new UsageError(`${named ? `There is no browser at ${named}` : "No browser was found"}. ${ADVICE}`);
}

/** It is an optional peer. Under npx or a global install, only the project may have it. */
function loadPlaywright(root: string): BrowserType {
  for (const from of [import.meta.url, join(root, "package.json")]) {
    try {
      const require = createRequire(from);
      const { version } = require("playwright-core/package.json") as { version: string };
      if (version.localeCompare(OLDEST_PLAYWRIGHT, "en", { numeric: true }) >= 0)
        return require("playwright-core").chromium;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new UsageError(
    `A judge that uses the product needs playwright-core ${OLDEST_PLAYWRIGHT} or later. Run: npm install --save-dev playwright-core@latest`,
  );
}

/** Playwright turns the sandbox off unless it is asked for. Only a start can show whether this system allows one. */
export async function launchInSandbox<Started>(
  launch: (chromiumSandbox: boolean) => Promise<Started>,
  warn: (line: string) => void,
  isRoot = process.getuid?.() === 0,
): Promise<Started> {
  try {
    if (!isRoot) return await launch(true);
  } catch (error) {
    if (!NO_SANDBOX.test(messageOf(error))) throw error;
  }
  const started = await launch(false);
  const cause = isRoot
    ? "it cannot have one as root. Run Proofline as another user"
    : "this system gives it none. Allow user namespaces, or install its sandbox helper";
  warn(`Chromium runs without its sandbox, as ${cause}.`);
  return started;
}

export async function launchChromium(
  root: string,
  named: string | undefined,
  url: URL,
  warn: (line: string) => void,
): Promise<Browser> {
  const executablePath = findChromium(root, named ?? process.env.PROOFLINE_CHROMIUM);
  const chromium = loadPlaywright(root);
  // Playwright's routes miss redirects and sockets. So all but the product goes to a proxy that forwards nothing.
  // Its "no content" leaves the page where it was.
  const deadEnd = createServer((_, response) => response.writeHead(204, { connection: "close" }).end());
  await once(deadEnd.listen(0, "127.0.0.1").unref(), "listening");
  const args = [
    `--proxy-server=127.0.0.1:${(deadEnd.address() as AddressInfo).port}`,
    `--proxy-bypass-list=<-loopback>;${url.hostname}:${portOf(url)}`,
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
  ];
  try {
    // The run hears signals, and closes the browser itself.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    const browser = await launchInSandbox(
      (chromiumSandbox) => chromium.launch({ executablePath, args, chromiumSandbox, ...signals }),
      warn,
    );
    return browser.on("disconnected", () => deadEnd.close().closeAllConnections());
  } catch (error) {
    deadEnd.close();
    throw new UsageError(`${executablePath} did not start (${messageOf(error).split("\n")[0]}). ${ADVICE}`);
  }
}

// A new profile with the product open in it, which stays on the product's origin.
import type { Browser, Page } from "playwright-core";

export interface Tab {
  /** The newest page that is still open. */
  page(): Page;
  /** After an action: returns to the product if need be, and gives what happened beside the page. */
  settle(): Promise<string[]>;
  /** The other origins that the page asked for. */
  blocked: Set<string>;
  close(): Promise<void>;
}

export const VIEWPORT = { width: 1280, height: 800 };
const ACTION_MILLISECONDS = 10_000;
const FIRST_LOAD_MILLISECONDS = 60_000;
const MOST_NOTES = 20;

export async function openTab(browser: Browser, home: URL): Promise<Tab> {
  const context = await browser.newContext({ viewport: VIEWPORT, acceptDownloads: false, ignoreHTTPSErrors: true });
  context.setDefaultTimeout(ACTION_MILLISECONDS);
  const blocked = new Set<string>();
  const notes = new Set<string>();
  const note = (text: string): unknown => notes.size < MOST_NOTES && notes.add(text.slice(0, 500));
  const isHome = (url: string): boolean => URL.canParse(url) && new URL(url).origin === home.origin;
  function noteRequest(url: string): void {
    if (!/^https?:/.test(url) || isHome(url)) return;
    const { origin } = new URL(url);
    if (blocked.size < MOST_NOTES) blocked.add(origin);
    note(`A request to ${origin} was blocked, as the browser stays on the product.`);
  }
  await context.route(
    (url) => !isHome(url.href),
    (route) => route.abort("aborted").catch(() => {}),
  );
  context.on("request", (request) => noteRequest(request.url()));
  context.on("dialog", (dialog) => {
    note(`A dialog (${dialog.type()}) was accepted: ${dialog.message()}`);
    dialog.accept(dialog.defaultValue()).catch(() => {});
  });
  context.on("page", (page) => {
    page.on("websocket", (socket) => noteRequest(socket.url().replace(/^ws/, "http")));
    page.on("download", (download) => note(`A download of ${download.suggestedFilename()} began, and was not kept.`));
    page.on("filechooser", () => note("The page asked for a file. There is none to give."));
  });

  let current = await context.newPage();
  async function settle(): Promise<string[]> {
    current = context.pages().at(-1) ?? (await context.newPage());
    await current.waitForLoadState("domcontentloaded").catch(() => {});
    if (!isHome(current.url())) {
      note("That led away from the product, so the browser returned to it.");
      if (context.pages().length > 1) return current.close().then(settle);
      await current.goto(home.href, { waitUntil: "domcontentloaded" });
    }
    const told = [...notes];
    notes.clear();
    return told;
  }
  try {
    await current.goto(home.href, { timeout: FIRST_LOAD_MILLISECONDS });
  } catch (error) {
    await context.close();
    throw blocked.size > 0 ? new Error(`it needs ${[...blocked].join(", ")}, which is another origin`) : error;
  }
  return { page: () => current, settle, blocked, close: () => context.close().catch(() => {}) };
}

// What a critic can do: what a visitor can, less the address bar. So it cannot ask a dev server for a source file.
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { z } from "zod";
import { VIEWPORT } from "./tab.ts";

export interface BrowserTool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** Gives what it shows of the page, if anything: text, or a PNG. */
  act(page: Page, input: unknown): Promise<string | Buffer | undefined>;
}

const LONGEST_TEXT = 20_000;
const ROLES = [
  "button",
  "link",
  "textbox",
  "searchbox",
  "checkbox",
  "radio",
  "switch",
  "combobox",
  "slider",
  "spinbutton",
  "tab",
  "menuitem",
] as const;
const CONTROL = new RegExp(`^- '?(${ROLES.join("|")}|option)\\b`);

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  act: (page: Page, input: z.infer<z.ZodObject<Shape>>) => Promise<unknown>,
): BrowserTool {
  const input = z.strictObject(shape);
  return {
    name,
    description,
    input,
    async act(page, given) {
      const { data, error } = input.safeParse(given);
      if (error) throw new Error(z.prettifyError(error).replace(/\s+/g, " "));
      const shown = await act(page, data as z.infer<z.ZodObject<Shape>>);
      return typeof shown === "string" || Buffer.isBuffer(shown) ? shown : undefined;
    },
  };
}

const clipped = (text: string): string =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n(cut here)` : text;

/** Runs in the page. What has no role, and yet shows a visitor the hand: a link with no address, a `div` as a button. */
const NAMES_OF_CLICKABLE = `[...document.querySelectorAll("body *")]
  .filter((each) => {
    const hasHand = (element) => getComputedStyle(element).cursor === "pointer";
    const isClickable = each.hasAttribute("onclick") || (hasHand(each) && !hasHand(each.parentElement));
    const controls = 'a[href],button,input,select,textarea,label,${ROLES.map((role) => `[role=${role}]`)}';
    return isClickable && !each.closest(controls) && each.checkVisibility({ visibilityProperty: true });
  })
  .map((each) => (each.innerText ?? "").trim().split("\\n")[0].slice(0, 100))
  .filter(Boolean)`;

/** The rendered text, and the controls, whose names and values are no part of that. */
async function readPage(page: Page): Promise<string> {
  const texts: string[] = [];
  const controls: string[] = [];
  for (const frame of page.frames()) {
    if (frame.parentFrame() && !(await (await frame.frameElement()).isVisible())) continue;
    const body = frame.locator(":root > body");
    if ((await body.count()) === 0) continue;
    texts.push(await body.innerText());
    const lines = (await body.ariaSnapshot()).split("\n").map((line) => line.trim().replace(/:$/, ""));
    controls.push(...lines.filter((line) => CONTROL.test(line)));
    for (const name of await frame.evaluate<string[]>(NAMES_OF_CLICKABLE))
      controls.push(`- clickable ${JSON.stringify(name)}`);
  }
  const list = controls.length > 0 ? `\n\nControls:\n${clipped(controls.join("\n"))}` : "";
  return `Title: ${await page.title()}\n\n${clipped(texts.join("\n\n").trim())}${list}`;
}

/** A control before plain text, and a whole name before a part of one. */
async function findTarget(page: Page, name: string, nth: number | undefined): Promise<Locator> {
  for (const exact of [true, false]) {
    for (const frame of page.frames()) {
      const controls = ROLES.map((role) => frame.getByRole(role, { name, exact })).reduce((all, each) => all.or(each));
      for (const all of [controls, frame.getByText(name, { exact })]) {
        const visible = all.filter({ visible: true });
        const count = await visible.count();
        if (count === 0) continue;
        if (nth === undefined ? count === 1 : nth <= count) return visible.nth((nth ?? 1) - 1);
        throw new Error(`${JSON.stringify(name)} is on the page ${count} times. Give "nth", from 1 to ${count}.`);
      }
    }
  }
  throw new Error(`Nothing visible is named ${JSON.stringify(name)}. Call text or screenshot to see the page.`);
}

async function clickNamed(page: Page, name: string, nth: number | undefined): Promise<void> {
  const target = await findTarget(page, name, nth);
  try {
    await target.click();
  } catch (error) {
    if ((error as Error).name !== "TimeoutError") throw error;
    throw new Error(
      `The click on ${JSON.stringify(name)} did not finish. It is disabled, covered or moving, or the page is busy.`,
    );
  }
}

export const TOOLS: BrowserTool[] = [
  tool("screenshot", `A picture of the window, ${VIEWPORT.width} by ${VIEWPORT.height} pixels.`, {}, (page) =>
    page.screenshot(),
  ),
  tool("text", "The page's visible text, and its controls with their names and values.", {}, readPage),
  tool(
    "click",
    'Click a control or text by its "name" (with "nth", from 1, where there are several), or the point "x", "y" of the window.',
    {
      name: z.string().min(1).max(500).optional(),
      nth: z.int().min(1).optional(),
      x: z.number().min(0).max(VIEWPORT.width).optional(),
      y: z.number().min(0).max(VIEWPORT.height).optional(),
    },
    async (page, { name, nth, x, y }) => {
      if (name !== undefined) return clickNamed(page, name, nth);
      if (x === undefined || y === undefined) throw new Error('Give "name", or both "x" and "y".');
      return page.mouse.click(x, y);
    },
  ),
  tool(
    "type",
    'Type "text" where the focus is. Click a field first.',
    { text: z.string().max(1000) },
    (page, { text }) => page.keyboard.type(text),
  ),
  tool(
    "press",
    'Press a "key", such as Enter, Tab, ArrowLeft or Control+A, and "hold" it for so many seconds if you like.',
    { key: z.string().min(1).max(50), hold: z.number().min(0).max(5).optional() },
    (page, { key, hold = 0 }) => page.keyboard.press(key, { delay: hold * 1000 }),
  ),
  tool(
    "scroll",
    'Turn the wheel "down" by so many pixels, or up with a negative number.',
    { down: z.number() },
    (page, { down }) => page.mouse.wheel(0, down),
  ),
  tool("wait", 'Let up to 10 "seconds" pass.', { seconds: z.number().min(0).max(10) }, (_, { seconds }) =>
    sleep(seconds * 1000, undefined, { ref: false }),
  ),
  tool("back", "Go back one page, or close a tab that the product opened.", {}, async (page) => {
    const isPopup = page !== page.context().pages()[0];
    const before = page.url();
    await page.goBack();
    if (isPopup && page.url() === before) await page.close();
  }),
  tool("reload", "Load the page again.", {}, (page) => page.reload()),
];

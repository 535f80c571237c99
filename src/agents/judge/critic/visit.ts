// One critic's time with the browser. Actions run one at a time, within the budget, and each is recorded.
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../../model/errors.ts";
import type { Action } from "../../../model/opinion.ts";
import type { Tab } from "./tab.ts";
import { TOOLS } from "./tools.ts";

export interface VisitOptions {
  tab: Tab;
  /** Seconds. */
  budget: number;
  /** Gives the path under which it was kept. */
  saveScreenshot(number: number, png: Buffer): string;
  log(number: number, entry: Action & { text: string }): Promise<unknown>;
}

export interface Visit {
  call(name: string, input: unknown): Promise<CallToolResult>;
  actions: Action[];
  /** Whether we have shown it the page. */
  hasLooked(): boolean;
  /** Closes the tab. It settles once all actions are in the log. */
  end(): Promise<void>;
}

const MOST_ACTIONS = 1000;
const LONGEST_INPUT = 1200;
/** A page in an endless loop answers no key, and Playwright would wait for ever. */
const HUNG_MILLISECONDS = 30_000;
/** For what an action sets off, such as a smooth scroll or a new tab. */
const REACTION_MILLISECONDS = 100;

export function beginVisit({ tab, budget, saveScreenshot, log }: VisitOptions): Visit {
  const began = performance.now();
  const elapsed = (): number => Math.round(performance.now() - began) / 1000;
  const actions: Action[] = [];
  let hasLooked = false;
  let isOver = false;
  let queue: Promise<unknown> = Promise.resolve();

  async function perform(name: string, input: unknown): Promise<{ shown?: string | Buffer; notes: string[] }> {
    if (isOver || elapsed() >= budget) throw new Error("Your time with the browser is up. Give your review now.");
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new Error(`There is no such tool. The tools are ${TOOLS.map((each) => each.name).join(", ")}.`);
    const earlier = await tab.settle();
    const shown = await tool.act(tab.page(), input);
    if (shown === undefined) await sleep(REACTION_MILLISECONDS);
    return { shown, notes: [...earlier, ...(await tab.settle())] };
  }

  async function answer(name: string, input: unknown): Promise<CallToolResult> {
    if (actions.length >= MOST_ACTIONS)
      return {
        isError: true,
        content: [{ type: "text", text: "You have used all your actions. Give your review now." }],
      };
    const given = JSON.stringify(input)
      .replace(/^\{\}$/, "")
      .slice(0, LONGEST_INPUT);
    const action: Action = { tool: name.slice(0, 50), input: given, seconds: elapsed() };
    const number = actions.push(action);
    const hung = sleep(HUNG_MILLISECONDS, "hung" as const, { ref: false });
    const content: CallToolResult["content"] = [];
    let lines: string[];
    try {
      const done = await Promise.race([perform(name, input), hung]);
      if (done === "hung") throw new Error("The page does not respond.");
      const { shown, notes } = done;
      if (Buffer.isBuffer(shown)) {
        action.screenshot = saveScreenshot(number, shown);
        content.push({ type: "image", mimeType: "image/png", data: shown.toString("base64") });
      }
      hasLooked ||= shown !== undefined && !isOver;
      const status = `At ${tab.page().url()}, with ${Math.max(0, Math.floor(budget - elapsed()))} s left.`;
      lines = [...(typeof shown === "string" ? [shown, ""] : []), ...notes, status];
      if (shown === undefined) lines.push("Done. Call text or screenshot to see the page now.");
    } catch (error) {
      // The rest is Playwright's own log, which quotes the page's markup.
      action.error = stripVTControlCharacters(messageOf(error)).split("\n")[0]?.slice(0, LONGEST_INPUT) ?? "";
      lines = [action.error];
    }
    const text = lines.join("\n");
    await log(number, { ...action, text });
    return { content: [...content, { type: "text", text }], isError: action.error !== undefined };
  }

  return {
    actions,
    hasLooked: () => hasLooked,
    call(name, input) {
      const answered = queue.then(() => answer(name, input));
      queue = answered.catch(() => {});
      return answered;
    },
    async end() {
      isOver = true;
      await tab.close();
      await queue;
    },
  };
}

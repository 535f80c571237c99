// A critic is a reviewer that uses the product. Each gets a new start of it, a new profile and an empty folder.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Browser } from "playwright-core";
import { messageOf, UsageError } from "../../../model/errors.ts";
import { budgetOf, type Judge } from "../../../model/judge-config.ts";
import { distPath } from "../../../system/package-files.ts";
import { describeStop } from "../../../system/watchdog.ts";
import { type Run, withRun } from "../../engine/run.ts";
import { RunStopped } from "../../engine/stopped.ts";
import { answerForm } from "../answer.ts";
import { writeArtifacts } from "../artifacts.ts";
import { type Panel, type Request, type Review, readReply, type Session } from "../review.ts";
import { showRounds } from "../show-rounds.ts";
import { launchChromium } from "./chromium.ts";
import { startProduct } from "./product.ts";
import { serveTools } from "./serve-tools.ts";
import { openTab } from "./tab.ts";
import { TOOLS } from "./tools.ts";
import { beginVisit, type Visit } from "./visit.ts";

export interface CriticOptions extends Session {
  start: string;
  url: string;
}

/** Seconds to write the review in, once the budget is spent. */
const WRITING_SECONDS = 120;
const READY_SECONDS = 60;

const agentName = (turn: number): string => (turn === 0 ? "critic" : `fallback-${turn}`);
const taskKey = ({ round }: Request, turn: number): string => `round-${round}-${agentName(turn)}`;
const capOf = (judge: Judge): number => Math.min(judge.cap, budgetOf(judge) + WRITING_SECONDS);

/** For a critic that was stopped or could not be started. A fallback may still be asked. */
function noReview(error: unknown): Review {
  if (!(error instanceof RunStopped || error instanceof UsageError)) throw error;
  const stop = error instanceof RunStopped ? error.stop : null;
  return { verdict: "INCONCLUSIVE", reason: error.message.replace(/\.$/, ""), scores: [], output: "", stop };
}

async function askCritic(run: Run, visit: Visit, request: Request, turn: number): Promise<Review> {
  const { judge, rubric, bar, artifacts } = request;
  const prompt = run.prompt("judge/critic", {
    rubric,
    form: answerForm(bar),
    budget: budgetOf(judge),
    files: [...artifacts.keys()].map((path) => JSON.stringify(path)),
    tools: TOOLS.map(({ name, description }) => ({ name, description })),
  });
  const server = await serveTools(visit.call);
  try {
    // The product runs in the project, and may write its data there.
    const { text, failure } = await run.inWorkspace({ empty: true, unwatched: true }, (workspace) => {
      const client = join(workspace.root, "browser.mjs");
      writeArtifacts(workspace.root, artifacts);
      copyFileSync(distPath("agents/judge/critic/client.entry.js"), client);
      writeFileSync(join(workspace.root, "browser.json"), JSON.stringify({ url: server.url }));
      // Every ACP agent takes a server on standard streams, and only some take an address.
      const mcpServers = [{ name: "browser", command: process.execPath, args: [client, "--mcp"] }];
      return run.askAgent(taskKey(request, turn), { agent: agentName(turn), prompt, workspace, mcpServers });
    });
    const stop = failure === describeStop("cap", { cap: capOf(judge) }) ? "cap" : null;
    return readReply({ prompt, text, failure, stop }, bar);
  } catch (error) {
    return noReview(error);
  } finally {
    server.close();
  }
}

/** What we saw that takes the verdict from a review. */
function findObjection({ verdict }: Review, visit: Visit, ending: string | undefined): string | undefined {
  if (verdict === "INCONCLUSIVE") return undefined;
  if (visit.actions.length === 0) return "it never used the browser";
  if (!visit.hasLooked()) return "it never saw the page, as a screenshot or as text";
  return verdict === "PASS" && ending ? `while it was in use, the product ${ending}` : undefined;
}

async function useProduct(
  run: Run,
  browser: Browser,
  options: CriticOptions,
  request: Request,
  turn: number,
): Promise<Review> {
  const { root, out, judge, start, url } = options;
  const key = taskKey(request, turn);
  const product = await startProduct({ root, start, url, ready: judge.ready ?? READY_SECONDS, signal: run.signal });
  try {
    const tab = await openTab(browser, new URL(url)).catch((error) => {
      run.signal.throwIfAborted();
      throw new UsageError(`The browser could not open ${url}: ${messageOf(error).split("\n")[0]}. Check the address.`);
    });
    const visit = beginVisit({
      tab,
      budget: budgetOf(judge),
      log: (number, entry) => run.step(`${key}/browser-${number}`, () => entry),
      saveScreenshot(number, png) {
        const path = `agent/screenshots/${run.id}/${key}-${number}.png`;
        mkdirSync(dirname(join(out, path)), { recursive: true });
        writeFileSync(join(out, path), png);
        return path;
      },
    });
    const said = await askCritic(run, visit, request, turn).finally(visit.end);
    const objection = findObjection(said, visit, product.ending());
    const review: Review = objection ? { ...said, verdict: "INCONCLUSIVE", reason: objection, scores: [] } : said;
    run.decide(key, review.verdict, review.reason);
    return { ...review, browser: { actions: visit.actions, blocked: [...tab.blocked] } };
  } finally {
    await product.stop();
  }
}

/** Gives `play` the means to ask a critic. The product runs only while one is at work, so never during a repair. */
export function withCritics<Result>(options: CriticOptions, play: (panel: Panel) => Promise<Result>): Promise<Result> {
  const { root, out, name, judge, start, url, prompts, say } = options;
  const cap = capOf(judge);
  const commands = [{ command: judge.reviewer, acp: judge.acp }, ...judge.fallback.map((command) => ({ command }))];
  // A plain command may print nothing until it ends, so silence stops it only where the user asks for that.
  const limits = { cap, stall: judge.stall ?? 2 * cap };
  const agents = Object.fromEntries(commands.map((agent, turn) => [agentName(turn), { ...agent, ...limits }]));
  // Never resumed: an earlier answer was about a product that may have changed since.
  const recipe = { root, out, recipe: "judge", inputs: { name, start, url }, agents, prompts, fresh: true };
  return (options.withRun ?? withRun)(recipe, async (run) => {
    function warn(line: string): void {
      say(line);
      run.decide("browser", "no-sandbox", line);
    }
    const launch = (): Promise<Browser> => launchChromium(root, judge.browser, new URL(url), warn);
    let browser = await launch();
    async function ask(_reviewer: string, request: Request, turn: number): Promise<Review> {
      if (!browser.isConnected()) browser = await launch();
      return useProduct(run, browser, options, request, turn).catch((error) => {
        if (run.signal.aborted) return noReview(run.signal.reason);
        throw error;
      });
    }
    try {
      return await play({ ask, decide: run.decide, signal: run.signal, show: (opinion) => showRounds(run, opinion) });
    } finally {
      await browser.close();
    }
  });
}

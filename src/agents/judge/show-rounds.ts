// A judge's rounds, as documents for the live page.
import type { Opinion } from "../../model/opinion.ts";
import { plural } from "../../model/phrases.ts";
import { scoreRows } from "../../render/score-rows.ts";
import { fence } from "../engine/prompts.ts";
import type { Run } from "../engine/run.ts";

/** A criterion's name and a reason may hold the reviewer's words. */
const asText = (text: string): string => text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
const rowOf = (cells: string[]): string => `| ${cells.join(" | ")} |`;

export function describeRounds(opinion: Opinion): string {
  const { rounds, mark, streak } = opinion;
  const bar = mark === null ? "The critic's verdict decides" : `Each score must reach ${mark}`;
  const goal = `${bar}${streak > 1 ? `, in ${streak} rounds running` : ""}. Scores are opinion, not fact.`;
  if (rounds.length === 0) return `${goal}\n\nNo round has ended yet.`;
  const head = ["Round", ...rounds.map(({ round }) => `${round}`)];
  const scores = scoreRows(opinion).map(({ name, cells }) => [
    asText(name),
    ...cells.map(({ text, fell }) => (fell ? `**${text}**` : text)),
  ]);
  const rows = [head, head.map(() => "-"), ...scores, ["Verdict", ...rounds.map(({ verdict }) => verdict)]];
  return `${goal}\n\n${rows.map(rowOf).join("\n")}`;
}

/** Before the first round, and after each. */
export function showRounds(run: Run, opinion: Opinion): void {
  run.show("scores", { title: "Scores", markdown: describeRounds(opinion) });
  const last = opinion.rounds.at(-1);
  if (!last) return;
  const { round, verdict, reason, fallback, browser, output } = last;
  const actions = plural(browser?.actions.length ?? 0, "browser action");
  const summary = `${verdict} from the ${fallback ? "fallback " : ""}critic, after ${actions}: ${asText(reason)}.`;
  const markdown = output ? `${summary}\n\n${fence(output, "")}` : summary;
  run.show(`round-${round}`, { title: `Round ${round}`, markdown });
}

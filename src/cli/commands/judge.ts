import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type Command, Option } from "commander";
import type { withRun } from "../../agents/engine/run.ts";
import { runJudge } from "../../agents/judge/judge.ts";
import { opinionsFolder, readOpinions } from "../../agents/judge/saved-opinions.ts";
import { loadConfig } from "../../config/load.ts";
import { CONFIG_FILE, type Config } from "../../model/config.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { type Judge, judgeSchema } from "../../model/judge-config.ts";
import type { Opinion } from "../../model/opinion.ts";
import { EXIT } from "../../model/words.ts";
import { scoreRows } from "../../render/score-rows.ts";
import { plain } from "../../render/terminal-text.ts";
import { printColumns } from "../columns.ts";
import { parseCount, parseSeconds, type RootFlags, rootOf, withLimits, withRoot } from "../flags.ts";
import { checkOut, EVIDENCE_FILE, type OutFlags, outOf, withOut } from "../out-folder.ts";

type Flags = RootFlags & OutFlags & Partial<Judge> & { ui?: boolean };

const say = (line: string): void => console.log(plain(line, 2000));
const parseNumber = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));

const withPage: typeof withRun = async (options, recipe) =>
  (await import("../attended-run.ts")).withAttendedRun({ ...options, ui: true }, recipe);

/** A judge of the config, with the flags laid over it. */
function judgeFor(
  config: Config,
  asked: string | undefined,
  { root: _root, out: _out, ui: _ui, ...flags }: Flags,
): [string, Judge] {
  const judges = new Map(Object.entries(config.judges ?? {}));
  const names = [...judges.keys()];
  const name = asked ?? (names.length === 1 ? names[0] : undefined) ?? "review";
  if (!/^[\w-]{1,100}$/.test(name))
    throw new UsageError(`"${name}" cannot name a judge. Use letters, digits, - and _.`);
  // A reviewer on the command line replaces the config's, of either kind.
  const replaced = (flags.reviewer ?? flags.acp) === undefined ? {} : { reviewer: undefined, acp: undefined };
  const { data, error } = judgeSchema.safeParse({ ...judges.get(name), ...replaced, ...flags });
  if (data) return [name, data];
  const flag = String(error.issues[0]?.path[0]);
  if (flag in flags || !["rubric", "artifacts", "reviewer"].includes(flag))
    throw new UsageError(`--${flag}: ${error.issues[0]?.message}.`);
  const known = names.length > 0 ? `name one of ${names.join(", ")}` : `add one under "judges" in ${CONFIG_FILE}`;
  throw new UsageError(
    `The judge "${name}" has no ${flag}. Give --rubric, --reviewer, and --artifacts or --start, or ${known}.`,
  );
}

function printScores(opinion: Opinion): void {
  const rows = scoreRows(opinion).map(({ name, cells }) => [plain(name, 40), ...cells.map(({ text }) => text)]);
  if (rows.length > 0) printColumns(["Scores", ...opinion.rounds.map(({ round }) => `Round ${round}`)], rows);
}

function printBanner({ rounds, verdict, reason }: Opinion): void {
  const last = rounds.at(-1);
  if (verdict !== "PASS" && last?.output)
    for (const line of last.output.trim().split("\n").slice(-40)) say(`  | ${line}`);
  const fallbacks = new Set(rounds.filter(({ fallback }) => fallback).map(({ reviewer }) => reviewer));
  for (const reviewer of fallbacks) say(`FALLBACK REVIEWER: ${reviewer}`);
  say(`Opinion, not fact: ${reason}.${verdict === "PASS" ? "" : " Stopping here for a person to look."}`);
}

/** Draws the last report's page again with the new rounds. The report itself is not touched. */
async function showInDashboard(root: string, out: string): Promise<void> {
  if (!existsSync(join(out, EVIDENCE_FILE)))
    return say("There is no dashboard yet. `proofline run` writes one, with these rounds under Opinions.");
  const [{ redrawDashboard }, { decodeEvidence }] = await Promise.all([
    import("../conclude.ts"),
    import("../../formats/evidence-file.ts"),
  ]);
  try {
    await redrawDashboard(decodeEvidence(readFileSync(join(out, EVIDENCE_FILE)), EVIDENCE_FILE), root, out);
  } catch (error) {
    console.error(`proofline: the dashboard will show these rounds after the next run. ${plain(messageOf(error))}`);
  }
}

export function define(command: Command): void {
  withLimits(withOut(withRoot(command)))
    .argument("[name]", `a judge of ${CONFIG_FILE}; the flags below override its keys`)
    .option("--rubric <file>", "what to judge, written beforehand")
    .option("--artifacts <path...>", "files, folders or globs: all that the reviewer is given")
    .option("--reviewer <command>", "the shell command that reviews; the prompt comes on its standard input")
    .option("--start <command>", "a shell command that runs the product, for the reviewer to use in a browser")
    .option("--url <address>", "where the product then answers, on this machine")
    .addOption(
      new Option("--acp <command>", "with --start, a reviewer that speaks the Agent Client Protocol").conflicts(
        "reviewer",
      ),
    )
    .option(
      "--budget <seconds>",
      "how long each reviewer has the browser (default: 300, or half the cap)",
      parseSeconds,
    )
    .option("--ready <seconds>", "how long the product may take to answer (default: 60)", parseSeconds)
    .option("--browser <path>", "Chromium or Chrome (default: PROOFLINE_CHROMIUM, or the one installed)")
    .option("--ui", "with --start, serve a page on this machine, on which to watch the rounds, answer or stop them")
    .option("--fallback <command...>", "reviewers to ask in turn when the one before gives no verdict")
    .option("--mark <score>", "the least passing score (default: the reviewer's last line decides)", parseNumber)
    .option("--criteria <name...>", "what must each have a score (default: those that the rubric lists)")
    .option("--streak <n>", "how many rounds running must pass (default: 1)", parseCount)
    .option("--repair <command>", "a shell command to run after a failed round; the review comes on its input")
    .option("--repairs <n>", "how often the repair may run (default: 3)", parseNumber)
    .action(async (asked: string | undefined, flags: Flags) => {
      const root = rootOf(flags);
      const out = outOf(root, flags);
      checkOut(out);
      const config = loadConfig(root);
      const [name, judge] = judgeFor(config, asked, flags);
      if (flags.ui && judge.start === undefined)
        throw new UsageError("--ui is for a judge that uses the product. Give --start and --url, or leave out --ui.");
      const earlier = readOpinions(out).find((each) => each.name === name);
      const session = { root, out, name, judge, prompts: config.prompts, say };
      const { opinion, stop } = await runJudge({ ...session, withRun: flags.ui ? withPage : undefined });
      await showInDashboard(root, out);
      if (earlier && earlier.rubric.hash !== opinion.rubric.hash) {
        say(
          `The rubric, criteria, mark or streak differs from the last review's (hash ${earlier.rubric.hash}, ${earlier.verdict}).`,
        );
      }
      printScores(opinion);
      printBanner(opinion);
      say(`Rounds: ${relative(process.cwd(), join(opinionsFolder(out), `${name}.json`))}`);
      console.log(`VERDICT: ${opinion.verdict}`);
      process.exitCode = EXIT[stop ?? opinion.verdict];
    });
}

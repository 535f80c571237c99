import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Command } from "commander";
import { runJudge } from "../../agents/judge/judge.ts";
import { opinionsFolder, readOpinions } from "../../agents/judge/saved-opinions.ts";
import { loadConfig } from "../../config/load.ts";
import { CONFIG_FILE } from "../../model/config.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { type Judge, judgeSchema } from "../../model/judge-config.ts";
import type { Opinion } from "../../model/opinion.ts";
import { EXIT } from "../../model/words.ts";
import { plain } from "../../render/terminal-text.ts";
import { parseCount, type RootFlags, rootOf, withLimits, withRoot } from "../flags.ts";
import { checkOut, EVIDENCE_FILE, type OutFlags, outOf, withOut } from "../out-folder.ts";

type Flags = RootFlags & OutFlags & Partial<Judge>;

const say = (line: string): void => console.log(plain(line, 2000));
const parseNumber = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));

/** A judge of the config, with the flags laid over it. */
function judgeFor(
  root: string,
  asked: string | undefined,
  { root: _root, out: _out, ...flags }: Flags,
): [string, Judge] {
  const judges = new Map(Object.entries(loadConfig(root).judges ?? {}));
  const names = [...judges.keys()];
  const name = asked ?? (names.length === 1 ? names[0] : undefined) ?? "review";
  if (!/^[\w-]{1,100}$/.test(name))
    throw new UsageError(`"${name}" cannot name a judge. Use letters, digits, - and _.`);
  const { data, error } = judgeSchema.safeParse({ ...judges.get(name), ...flags });
  if (data) return [name, data];
  const flag = String(error.issues[0]?.path[0]);
  if (flag in flags) throw new UsageError(`--${flag}: ${error.issues[0]?.message}.`);
  const known = names.length > 0 ? `name one of ${names.join(", ")}` : `add one under "judges" in ${CONFIG_FILE}`;
  throw new UsageError(`The judge "${name}" has no ${flag}. Give --rubric, --artifacts and --reviewer, or ${known}.`);
}

function printBanner({ rounds, verdict, reason }: Opinion): void {
  const last = rounds.at(-1);
  if (verdict !== "PASS") for (const line of last?.output.trim().split("\n").slice(-40) ?? []) say(`  | ${line}`);
  const fallbacks = new Set(rounds.filter(({ fallback }) => fallback).map(({ reviewer }) => reviewer));
  for (const reviewer of fallbacks) say(`FALLBACK REVIEWER: ${reviewer}`);
  say(`Opinion, not fact: ${reason}.${verdict === "PASS" ? "" : " Stopping here for a person to look."}`);
}

/** Draws the last report's page again with the new rounds. The report itself is not touched. */
async function showInDashboard(root: string, out: string): Promise<void> {
  if (!existsSync(join(out, EVIDENCE_FILE))) return;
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
    .option("--fallback <command...>", "reviewers to ask in turn when the one before gives no verdict")
    .option("--mark <score>", "the least passing score (default: the reviewer's last line decides)", parseNumber)
    .option("--streak <n>", "how many rounds running must pass (default: 1)", parseCount)
    .option("--repair <command>", "a shell command to run after a failed round; the review comes on its input")
    .option("--repairs <n>", "how often the repair may run (default: 3)", parseNumber)
    .action(async (asked: string | undefined, flags: Flags) => {
      const root = rootOf(flags);
      const out = outOf(root, flags);
      checkOut(out);
      const [name, judge] = judgeFor(root, asked, flags);
      const earlier = readOpinions(out).find((each) => each.name === name);
      const { opinion, stop } = await runJudge({ root, out, name, judge, say });
      await showInDashboard(root, out);
      if (earlier && earlier.rubric.hash !== opinion.rubric.hash) {
        say(
          `The rubric, mark or streak differs from the last review's (hash ${earlier.rubric.hash}, ${earlier.verdict}).`,
        );
      }
      printBanner(opinion);
      say(`Rounds: ${relative(process.cwd(), join(opinionsFolder(out), `${name}.json`))}`);
      console.log(`VERDICT: ${opinion.verdict}`);
      process.exitCode = EXIT[stop ?? opinion.verdict];
    });
}

import { join, resolve } from "node:path";
import { messageOf, UsageError } from "../../model/errors.ts";
import { hashText } from "../../model/hash.ts";
import { budgetOf } from "../../model/judge-config.ts";
import type { Opinion, Round } from "../../model/opinion.ts";
import { listSome, plural } from "../../model/phrases.ts";
import type { Stop, Verdict } from "../../model/words.ts";
import { headCommit } from "../../system/git.ts";
import { readText } from "../../system/text.ts";
import { describeStop, watch } from "../../system/watchdog.ts";
import { RunStopped } from "../engine/stopped.ts";
import type { Bar } from "./answer.ts";
import { listOf, readArtifacts } from "./artifacts.ts";
import { criteriaFor } from "./criteria.ts";
import { type Panel, type Request, type Review, review, type Session } from "./review.ts";
import { opinionsFolder, saveOpinion } from "./saved-opinions.ts";

function readRubric({ root, judge }: Session): Opinion["rubric"] {
  let text: string;
  try {
    text = readText(resolve(root, judge.rubric));
  } catch (error) {
    throw new UsageError(`The rubric ${judge.rubric} cannot be read (${messageOf(error)}). Write it before judging.`);
  }
  if (text.trim() === "") throw new UsageError(`The rubric ${judge.rubric} is empty. Write what the work must meet.`);
  const criteria = judge.criteria ? `criteria ${JSON.stringify(judge.criteria)}\n` : "";
  return { text, hash: hashText(`mark ${judge.mark}\nstreak ${judge.streak}\n${criteria}${text}`) };
}

/** The first reviewer that gives a verdict. One that says FAIL is never replaced by another. */
async function askInTurn(
  { ask, signal }: Panel,
  request: Request,
  say: Session["say"],
): Promise<Review & Pick<Round, "reviewer" | "fallback">> {
  let reviewer = request.judge.acp ?? request.judge.reviewer ?? "";
  let answer = await ask(reviewer, request, 0);
  let fallback = false;
  for (const [at, next] of request.judge.fallback.entries()) {
    if (answer.verdict !== "INCONCLUSIVE" || answer.stop === "signal" || signal?.aborted) break;
    say(`No verdict from \`${reviewer}\`: ${answer.reason}. Asking the fallback reviewer \`${next}\`.`);
    reviewer = next;
    fallback = true;
    answer = await ask(reviewer, request, at + 1);
  }
  return { ...answer, reviewer, fallback };
}

type Ending = [verdict: Verdict, reason: string, stop?: Stop | null];

async function playRounds(session: Session, opinion: Opinion, bar: Bar, panel: Panel): Promise<Ending> {
  const { root, out, judge, say } = session;
  const { signal } = panel;
  const diagnosticsFile = join(opinionsFolder(out), `${session.name}-diagnostics.txt`);
  panel.show?.(opinion);
  for (let streak = 0, repairs = 0; ; ) {
    const artifacts = readArtifacts(root, judge.artifacts ?? [], opinionsFolder(out));
    const number = opinion.rounds.length + 1;
    const request = { root, judge, round: number, rubric: opinion.rubric.text, bar, artifacts, diagnosticsFile };
    const { stop, ...answer } = await askInTurn(panel, request, say);
    const round = {
      round: number,
      at: new Date().toISOString(),
      ...answer,
      artifacts: listOf(artifacts),
      repaired: false,
    };
    opinion.rounds.push(round);
    saveOpinion(out, opinion);
    panel.show?.(opinion);
    say(
      `Round ${number}: ${round.verdict} from \`${round.reviewer}\`${round.fallback ? " (fallback)" : ""}: ${round.reason}.`,
    );
    if (round.browser) {
      const { actions, blocked } = round.browser;
      const kept = blocked.length > 0 ? ` The page was kept from ${listSome(blocked)}.` : "";
      say(`  ${plural(actions.length, "browser action")}.${kept}`);
    }

    if (readRubric(session).hash !== opinion.rubric.hash)
      return ["INCONCLUSIVE", `${judge.rubric} was changed during the review`];
    if (round.verdict === "INCONCLUSIVE")
      return ["INCONCLUSIVE", `no reviewer gave a verdict in round ${number}`, stop];
    streak = round.verdict === "PASS" ? streak + 1 : 0;
    if (streak >= judge.streak) return ["PASS", streak > 1 ? `${streak} rounds running passed` : round.reason];
    if (streak > 0) continue;
    if (!judge.repair) return ["FAIL", round.reason];
    if (repairs++ >= judge.repairs)
      return ["FAIL", `it still fails after ${judge.repairs} of ${judge.repairs} repairs`];

    say(`Repair ${repairs} of ${judge.repairs}: \`${judge.repair}\``);
    panel.decide?.(`repair-${repairs}`, "repair", judge.repair);
    const { cap, stall } = judge;
    const repair = await watch(judge.repair, [], {
      shell: true,
      cwd: root,
      input: round.output,
      cap,
      stall,
      signal,
      diagnosticsFile,
    }).done;
    round.repaired = true;
    if (signal?.reason instanceof RunStopped)
      return ["INCONCLUSIVE", `the repair was stopped: ${signal.reason.message}`, signal.reason.stop];
    if (repair.stop)
      return ["INCONCLUSIVE", `the repair was stopped: ${describeStop(repair.stop, judge)}`, repair.stop];
    if (repair.code !== 0)
      return ["FAIL", `the repair ended with exit ${repair.code}: ${repair.lastOutput.trim().slice(-300)}`];
    if (readRubric(session).hash !== opinion.rubric.hash)
      return ["FAIL", `the repair changed the rubric, ${judge.rubric}`];
  }
}

/** Runs rounds until the work passes, or a person must look. Each round is saved as it ends. */
export async function runJudge(session: Session): Promise<{ opinion: Opinion; stop: Stop | null }> {
  const { root, out, name, judge } = session;
  const rubric = readRubric(session);
  const bar = { mark: judge.mark, criteria: criteriaFor(judge, rubric.text) };
  const criteria = bar.criteria.map((each) => each.name);
  const opinion: Opinion = {
    format: "proofline-opinion",
    formatVersion: 1,
    name,
    commit: headCommit(root),
    rubric,
    criteria,
    product: judge.url === undefined ? undefined : { url: judge.url, budget: budgetOf(judge) },
    mark: judge.mark ?? null,
    streak: judge.streak,
    verdict: "INCONCLUSIVE",
    reason: "the review has not finished",
    rounds: [],
  };
  const goal = judge.mark === undefined ? "the reviewer's verdict" : `mark ${judge.mark}`;
  session.say(
    `Judge ${name}: rubric ${judge.rubric}, ${goal}, ${plural(judge.streak, "passing round")}${judge.streak > 1 ? " in a row" : ""} needed, hash ${rubric.hash}`,
  );
  if (criteria.length > 0) session.say(`Criteria: ${criteria.join(", ")}`);
  else if (judge.mark !== undefined && !judge.criteria)
    session.say('The rubric names no criteria, so a review may skip one unseen. List them as "- name: what to judge".');
  const play = (panel: Panel): Promise<Ending> => playRounds(session, opinion, bar, panel);
  const { start, url } = judge;
  const played =
    start === undefined || url === undefined
      ? play({ ask: review })
      : (await import("./critic/critic.ts")).withCritics({ ...session, start, url }, play);
  const [verdict, reason, stop = null] = await played.catch((error): Ending => {
    // Before the first round, it is the user's mistake. Later, a repair has removed a file or broken the product.
    if (opinion.rounds.length === 0 || !(error instanceof UsageError)) throw error;
    return ["INCONCLUSIVE", error.message.replace(/\.$/, "")];
  });
  Object.assign(opinion, { verdict, reason });
  saveOpinion(out, opinion);
  return { opinion, stop };
}

import { answersTo } from "../../model/anonymous.ts";
import type { RerunFacts } from "../../model/candidate.ts";
import { mostTelling } from "../../model/telling.ts";
import { numberedName } from "../../render/wording.ts";
import { authorize } from "../access/authorize.ts";
import type { App, Exchange } from "../http/context.ts";
import { idField } from "../http/fields.ts";
import { answerForm } from "../http/form.ts";
import { valid } from "../http/input.ts";
import { page, type Refused, short, timeText } from "../http/layout.ts";
import { redirectWithNotice } from "../http/notice.ts";
import { Problem } from "../http/problem.ts";
import type { Service } from "../service.ts";
import type { CandidateRow } from "../store/review-tables.ts";
import type { Project } from "../store/tables.ts";
import { decideOne, reviseOne } from "./candidate-forms.ts";
import { requireCandidate } from "./candidates.ts";
import { defaultBranches, unfinishedBranches } from "./decide.ts";
import { decisionFields } from "./decision-form.ts";
import { isConflict } from "./ingest/commit.ts";
import { type Line, linesOf, type NumberedLine } from "./listing.ts";
import { logPanel } from "./pool/job-routes.ts";
import { findJob } from "./pool/jobs.ts";
import { REVIEW_FRAME } from "./queue-page.ts";
import { fetchConflict, readReplacement } from "./replacement.ts";
import { ensureCommit, type Mirror, mirrorOf } from "./repository/mirror.ts";
import { requireRepository } from "./repository/repository.ts";
import { stateAfter } from "./states.ts";
import { targetAt } from "./target.ts";
import { type CandidateDetail, candidateDetail } from "./views.ts";
import { candidateLine, findingTag, tagOf } from "./wording.ts";

function testLines(content: string, facts: RerunFacts | null): Line[] {
  return linesOf(content).map((line) => ({
    ...line,
    flags: mostTelling(facts?.findings ?? [])
      .filter((finding) => finding.line === line.number)
      .map(findingTag),
  }));
}

function withFacts(line: NumberedLine, path: string, facts: RerunFacts | null): Line {
  const added = facts?.added?.files.find((file) => file.path === path)?.lines;
  if (added?.includes(line.number)) return { ...line, look: "ran", flags: [{ word: "new", look: "good" }] };
  if (facts?.covered.includes(line.number)) return { ...line, look: "ran" };
  return facts?.missed.includes(line.number) ? { ...line, flags: [{ word: "missed", look: "bad" }] } : line;
}

async function fromRepository(
  service: Service,
  mirror: Mirror,
  candidate: CandidateRow,
  facts: RerunFacts | null,
): Promise<object> {
  try {
    await ensureCommit(mirror, candidate);
  } catch (error) {
    if (error instanceof Problem) return { noTarget: error.message };
    throw error;
  }
  const replaced = await readReplacement(mirror, candidate);
  const target = await targetAt(service, mirror, candidate);
  if (!target)
    return { replaced, noTarget: `This commit has no source file ${candidate.target}.*. Reassign or discard it.` };
  const { path, text, functions } = target;
  const shown = { replaced, targetPath: path, names: functions?.map(({ name }) => name) };
  if (text === undefined) return { ...shown, noTarget: `${path} is too large to show.` };
  const own = functions?.filter(({ name }) => answersTo(name, candidate.name));
  if (own?.length === 0)
    return { ...shown, noTarget: `${path} has no function ${candidate.name}. Reassign or discard it.` };
  const isOwn = ({ number }: NumberedLine): boolean =>
    own?.some(({ line, endLine }) => number >= line && number <= (endLine ?? line)) ?? true;
  return {
    ...shown,
    targetLines: linesOf(text)
      .filter(isOwn)
      .map((line) => withFacts(line, path, facts)),
  };
}

function candidateIdOf(c: Exchange): string {
  return valid(idField, c.req.param("id"), "path");
}

/** Also the branches that a failed approval was for, and that are still to get it. */
async function readLandings(mirror: Mirror, candidate: CandidateRow, { landings }: CandidateDetail): Promise<object[]> {
  const tried = landings.map(async (landing) => ({
    ...landing,
    look: landing.cause ? "bad" : "good",
    short: landing.state === "pushed" && short(landing.sha ?? ""),
    conflict:
      candidate.state === "merge-failed" &&
      isConflict(landing.cause) &&
      (await fetchConflict(mirror, candidate, landing.branch)),
  }));
  const untried = unfinishedBranches(candidate).filter((branch) => !landings.some((each) => each.branch === branch));
  return [...(await Promise.all(tried)), ...untried.map((branch) => ({ branch, state: "still to go", look: "warn" }))];
}

async function candidatePage(c: Exchange, project: Project, refused?: Refused): Promise<Response> {
  const { db, settings } = c.get("service");
  const candidate = await requireCandidate(db, project.id, candidateIdOf(c));
  const repository = await requireRepository(db, project.id);
  const detail = await candidateDetail(db, candidate);
  const { facts, state } = detail;
  const job = candidate.jobId ? await findJob(db, candidate.jobId) : undefined;
  const mirror = mirrorOf(settings, repository);
  const branches = defaultBranches(candidate, repository.ingestBranches);
  const typed = Object.fromEntries(refused?.fields ?? []);
  const moving = state === "submitted" || state === "re-running" || state === "approved";
  return page(
    c,
    "review/candidate",
    { ...REVIEW_FRAME, title: candidate.name, project, refused },
    {
      ...decisionFields(branches, refused?.fields),
      usualBranches: branches.join(" "),
      ...candidateLine(detail),
      ...(await fromRepository(c.get("service"), mirror, candidate, facts)),
      url: `/p/${project.name}/review/${candidate.id}`,
      follow: moving && !refused && `/api/v1/projects/${project.name}/candidates/${candidate.id}`,
      typed,
      unsaved: typed.content ?? typed.note,
      refusedAction: typed.action && { [typed.action]: true },
      draft: typed.content ?? candidate.content,
      testLines: testLines(candidate.content, facts),
      mergeFailed: state === "merge-failed",
      findings: mostTelling(facts?.findings ?? []).map((finding) => ({
        ...finding,
        test: finding.test && numberedName(finding.test, finding.repeat),
        tag: findingTag(finding),
      })),
      runTags: facts?.runs.map(tagOf),
      tests: facts?.tests.map((test) => ({ ...test, tag: tagOf(test.outcome) })),
      addedFiles: facts?.added?.files.map(({ path, lines }) => ({ path, count: lines.length })),
      landings: await readLandings(mirror, candidate, detail),
      events: detail.events.map((event) => ({ ...event, time: timeText(event.at), tag: tagOf(event.to) })),
      log: job && (await logPanel(db, project, job)),
      mayApprove: stateAfter(state, "approve"),
      mayDiscard: stateAfter(state, "discard"),
      mayRerun: stateAfter(state, "rerun"),
    },
  );
}

export function candidatePages(app: App): void {
  // A refused form leaves its own address in the browser's bar.
  app.on("GET", ["/p/:project/review/:id", "/p/:project/review/:id/:form"], async (c) =>
    candidatePage(c, await authorize(c, "review")),
  );

  app.post("/p/:project/review/:id/:form", async (c) => {
    const project = await authorize(c, "review");
    const id = candidateIdOf(c);
    const act = c.req.param("form") === "decision" ? decideOne : reviseOne;
    return answerForm(
      c,
      async (fields) => redirectWithNotice(c, `/p/${project.name}/review/${id}`, await act(c, project, id, fields)),
      (refused) => candidatePage(c, project, refused),
    );
  });
}

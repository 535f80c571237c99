import { linkToTest, placeText } from "../../../render/links.ts";
import { counted, figure } from "../../../render/numbers.ts";
import { numberedName } from "../../../render/wording.ts";
import { authorize } from "../../access/authorize.ts";
import type { App } from "../../http/context.ts";
import { readQuery } from "../../http/input.ts";
import { page, short, timeText } from "../../http/layout.ts";
import { listBranches } from "../../store/commits.ts";
import type { Project } from "../../store/tables.ts";
import { loadTestHistory, MOST_COMMITS, type TestHistory, testHistoryQuery } from "../api/test-history.ts";
import { commitPath } from "../reports.ts";
import type { CommitName, HistoryTest, Streak } from "../test-history/schema.ts";

const BRANCHES = 20;

function durationText(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** What the `service/tests` template shows of the lists. */
function listsOf(project: Project, history: TestHistory): object {
  const linkTo = (sha: string) => ({ url: commitPath(project, sha), short: short(sha) });
  const commit = ({ sha, subject, committedAt }: CommitName) => ({
    ...linkTo(sha),
    subject,
    time: timeText(committedAt),
  });
  const test = (each: HistoryTest) => ({
    name: numberedName(each.name, each.repeat),
    place: placeText(each),
    runnerProject: each.project,
    url: commitPath(project, each.last.sha) + linkToTest(each),
    since: commit(each.since),
  });
  const streak = (each: HistoryTest & Streak) => ({
    ...test(each),
    orEarlier: !each.after,
    doubt: each.after && each.unseen > 0 && { after: commit(each.after), unseen: counted(each.unseen, "commit") },
    stale: each.last.sha !== history.sha && commit(each.last),
  });
  const list = <Item>({ items, total }: { items: Item[]; total: number }, row: (item: Item) => object) => ({
    rows: items.map(row),
    total: figure(total),
    more: total > items.length && figure(total - items.length),
  });
  return {
    newest: linkTo(history.sha),
    reason: history.reason,
    lastComplete: history.lastComplete && linkTo(history.lastComplete),
    read: counted(history.commits, "commit"),
    failing: list(history.failing, (each) => ({ ...streak(each), message: each.message })),
    fake: list(history.fake, (each) => ({ ...streak(each), code: each.code })),
    showsFakes: history.olderFakes !== null,
    olderFakes: history.olderFakes && counted(history.olderFakes, "fake"),
    flaky: list(history.flaky, (each) => ({
      ...test(each),
      share: `${figure(each.commits)} of ${figure(history.commits)}`,
      last: commit(each.last),
    })),
    slowest: list(history.slowest, (each) => ({
      ...test(each),
      time: durationText(each.milliseconds),
      before: durationText(each.before),
    })),
  };
}

export function testHistoryPages(app: App): void {
  app.get("/p/:project/tests", async (c) => {
    const service = c.get("service");
    const project = await authorize(c, "read");
    const query = readQuery(c, testHistoryQuery);
    const { branch = project.defaultBranch } = query;
    const history = await loadTestHistory(service, project, query);
    const branches = await listBranches(service.db, project.id);
    const further = Math.min(query.commits * 4, MOST_COMMITS);
    return page(
      c,
      "tests",
      { title: `Tests of ${branch}`, project, tab: "Tests" },
      {
        branch,
        branches: branches.slice(0, BRANCHES).map((name) => ({
          name,
          url: `?${new URLSearchParams({ branch: name })}`,
          current: name === branch,
        })),
        history: history && listsOf(project, history),
        further:
          history?.older && further > query.commits && `?${new URLSearchParams({ branch, commits: `${further}` })}`,
      },
    );
  });
}

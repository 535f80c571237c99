import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { browserStorage } from "../../../../site/marks/browser-storage.ts";

let clock = 0;
const markOf = (id: string, note = id, more = {}) => ({
  id,
  subject: { kind: "function", file: "a.ts", name: id },
  mark: "agree",
  note,
  at: new Date(Date.UTC(2026, 0, 1, 0, clock++)).toISOString(),
  ...more,
});

function useBrowser(items = {}) {
  const methods = {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
  };
  vi.stubGlobal("localStorage", Object.setPrototypeOf(items, methods));
  return items;
}

/** Each page is written later than the last, and than any export. */
function pageWith(file?, more = {}) {
  const { judgments = [], removed = [] } = file ?? {};
  const core = { title: "app", projectKey: "one", files: [{ path: "a.ts" }], testFiles: [], judgments };
  return browserStorage({
    ...core,
    judgmentsFile: file && { removed },
    writtenAt: Date.now() + 1000 * ++clock,
    ...more,
  });
}

async function exportOf(page) {
  const stored = await page.list();
  page.noteExport(stored);
  return stored;
}
const notesIn = async (page, list = "judgments") => (await page.list())[list].map(({ note }) => note).sort();

let mine = {};
beforeEach(() => {
  mine = useBrowser();
});
afterEach(() => void vi.unstubAllGlobals());

test("a mark that a colleague removed stays removed, though their clock is behind", async () => {
  await pageWith().put(markOf("a", "a", { at: "2099-01-01T00:00:00.000Z" }));
  const file = await exportOf(pageWith());
  useBrowser();
  await pageWith(file).remove(file.judgments[0]);
  const theirs = await exportOf(pageWith(file));
  useBrowser(mine);
  expect(await pageWith(theirs).list()).toMatchObject({ judgments: [], dropped: [] });
});

test("a mark that was taken out of the file by hand is set aside, and can be restored", async () => {
  const older = pageWith({}, { writtenAt: 1 });
  for (const id of ["a", "b"]) await older.put(markOf(id));
  const page = pageWith({ judgments: (await exportOf(older)).judgments.slice(1) });
  const { dropped } = await page.list();
  expect([await notesIn(page), await notesIn(page, "dropped"), await notesIn(older)]).toEqual([
    ["b"],
    ["a"],
    ["a", "b"],
  ]);
  await page.put({ ...dropped[0], at: markOf("a").at }, dropped[0]);
  expect([await notesIn(page), await notesIn(page, "dropped")]).toEqual([["a", "b"], []]);
});

test("an export that never reached the project costs no mark", async () => {
  const file = { judgments: [markOf("old")] };
  await pageWith(file).put(markOf("mine"));
  await exportOf(pageWith(file));
  expect(await notesIn(pageWith(file))).toEqual(["mine", "old"]);
  expect(await notesIn(pageWith({ judgments: [...file.judgments, markOf("theirs")] }))).toEqual([
    "mine",
    "old",
    "theirs",
  ]);
});

test("two edits of one mark both stay, and each can be removed alone", async () => {
  const first = markOf("a");
  await pageWith({ judgments: [first] }).put(markOf("a", "mine"), first);
  const page = pageWith({ judgments: [markOf("a", "theirs", { replaces: [first.at] })] });
  expect(await notesIn(page)).toEqual(["mine", "theirs"]);
  await page.remove((await page.list()).judgments[1]);
  expect(await notesIn(page)).toEqual(["mine"]);
});

test("an edit replaces a mark from a clock that is ahead", async () => {
  const ahead = markOf("a", "theirs", { at: "2099-01-01T00:00:00Z" });
  const page = pageWith({ judgments: [ahead] });
  await page.put(markOf("a", "mine"), ahead);
  expect(await notesIn(page)).toEqual(["mine"]);
});

test("a tab does not replace a mark that it has not seen", async () => {
  const [one, two] = [pageWith(), pageWith()];
  await one.put(markOf("a", "first"));
  await expect(two.put(markOf("a", "second"))).rejects.toMatchObject({ theirs: { note: "first" } });
});

test("a full browser keeps a mark in the page, beside another tab's, and stores it once there is room", async () => {
  const page = pageWith();
  const full = vi.spyOn(Object.getPrototypeOf(mine), "setItem").mockImplementation(() => {
    throw new Error("QuotaExceededError");
  });
  await page.put(markOf("a"));
  full.mockRestore();
  await pageWith().put(markOf("b"));
  expect([await notesIn(page), (await page.list()).isAtRisk]).toEqual([["a", "b"], true]);
  await page.put(markOf("c"));
  expect([await notesIn(pageWith()), (await page.list()).isAtRisk]).toEqual([["a", "b", "c"], false]);
});

test("the marks of 0.1.0 show in the project that has their files, and its removals still hold", async () => {
  const filed = markOf("filed");
  const foreign = markOf("foreign", "foreign", { subject: { kind: "function", file: "b.ts", name: "f" } });
  mine["proofline:marks:app"] = JSON.stringify([markOf("a"), foreign, { id: "filed", at: markOf("x").at }, null]);
  const page = pageWith({ judgments: [filed] });
  expect([await notesIn(page), await notesIn(page, "elsewhere")]).toEqual([["a"], ["foreign"]]);
  await page.remove((await page.list()).judgments[0]);
  expect(await notesIn(page)).toEqual([]);
});

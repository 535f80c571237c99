import { sql } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../../../../src/service/settings.ts";
import { addBlob, loadBlob } from "../../../../../src/service/store/blobs.ts";
import { findCommit, listCommits, saveSummary } from "../../../../../src/service/store/commits.ts";
import { collectGarbage, GARBAGE_GRACE, noteGarbage } from "../../../../../src/service/store/garbage.ts";
import { SCHEMA_VERSION, schemaVersion } from "../../../../../src/service/store/migrate.ts";
import { deleteProject, saveProject } from "../../../../../src/service/store/projects.ts";
import { applyRetention, DAY } from "../../../../../src/service/store/retention.ts";
import { insertRows } from "../../../../../src/service/store/rows.ts";
import { findSession, startSession } from "../../../../../src/service/store/sessions.ts";
import { createShare, findShare } from "../../../../../src/service/store/shares.ts";
import { openStore } from "../../../../../src/service/store/store.ts";
import { TABLES } from "../../../../../src/service/store/tables.ts";
import { ensureAdminToken } from "../../../../../src/service/store/tokens.ts";
import { addUpload, listUploads, withdrawUpload } from "../../../../../src/service/store/uploads.ts";
import { scratch } from "../../../../support/scratch.ts";
import { freshBucket, lacksS3, sha, stores } from "../../../../support/service.ts";

async function open(settings) {
  const store = await openStore(settings);
  onTestFinished(() => store.db.destroy());
  return store;
}

const upload = ({ projectId }, id: string) => ({
  id,
  parts: [],
  fault: null,
  plan: { projectId, recipe: Buffer.from(id), root: null, packs: [], branches: [], reused: [], size: 1 },
});
const afterGrace = () => Date.now() + GARBAGE_GRACE + 1000;

describe.for(stores())("on $name", ({ fresh }) => {
  const settingsOf = async () => readSettings(await fresh(), scratch());
  async function withProject() {
    const store = await open(await settingsOf());
    return { store, key: { projectId: (await saveProject(store.db, "shop")).id, sha: sha("a") } };
  }

  test("instances that start together migrate once, and only one is told the admin token", async () => {
    const settings = await settingsOf();
    // One process has one SQLite connection, so there they start in turn.
    const first = settings.databaseUrl ? open(settings) : Promise.resolve(await open(settings));
    const both = await Promise.all([first, open(settings)]);
    expect(await schemaVersion(both[1].db)).toBe(SCHEMA_VERSION);
    const made = await Promise.all(both.map(({ db }) => ensureAdminToken(db)));
    expect(made[0].hash).toBe(made[1].hash);
    expect(made.filter(({ secret }) => secret)).toHaveLength(1);
  });

  test("every table that the migrations make is one that a backup carries", async () => {
    const settings = await settingsOf();
    const list = settings.databaseUrl
      ? sql`select tablename as name from pg_tables where schemaname = current_schema()`
      : sql`select name from sqlite_master where type = 'table'`;
    const { rows } = await list.execute((await open(settings)).db);
    expect(rows.map(({ name }) => name).sort()).toEqual([...Object.keys(TABLES), "migrations"].sort());
  });

  test("a database newer than the program is refused", async () => {
    const settings = await settingsOf();
    await sql`insert into migrations values (${SCHEMA_VERSION + 1}, 0)`.execute((await open(settings)).db);
    await expect(openStore(settings)).rejects.toThrow(`has schema version ${SCHEMA_VERSION + 1}`);
  });

  test("a blob comes back byte for byte, or is named as damaged", async () => {
    const { blobs } = await open(await settingsOf());
    const bytes = Uint8Array.from({ length: 70_000 }, (_, at) => at % 251);
    const key = await addBlob(blobs, bytes);
    expect(Buffer.compare(await loadBlob(blobs, key), bytes)).toBe(0);
    await blobs.put(key, bytes.with(500, 0));
    await expect(loadBlob(blobs, key)).rejects.toThrow(`blob ${key} does not match its hash`);
    await blobs.remove(key);
    await blobs.remove(key);
    await expect(loadBlob(blobs, key)).rejects.toThrow(`blob ${key} is missing`);
  });

  test("of racing copies of an upload one is stored, and a repeat changes no row", async () => {
    const { store, key } = await withProject();
    const results = await Promise.all(Array.from({ length: 8 }, () => addUpload(store, key, upload(key, "one"), "ci")));
    expect(results.filter(Boolean)).toHaveLength(1);
    const before = [await findCommit(store.db, key), await listUploads(store.db, key)];
    await addUpload(store, { ...key, committedAt: 5 }, upload(key, "one"), "another");
    expect([await findCommit(store.db, key), await listUploads(store.db, key)]).toEqual(before);

    await collectGarbage(store, afterGrace());
    const [kept] = await listUploads(store.db, key);
    expect(String(await store.blobs.get(kept.factsBlob))).toBe("one");
  });

  test("a commit that is dated in the future does not stay the newest", async () => {
    const { store, key } = await withProject();
    await addUpload(store, { ...key, committedAt: Date.now() + DAY }, upload(key, "one"), "ci");
    expect((await findCommit(store.db, key)).committedAt).toBeLessThanOrEqual(Date.now());
  });

  test("a blob that is let go of while others are collected gets its grace again", async () => {
    const { store } = await withProject();
    const keys = await Promise.all(["one", "two"].map((text) => addBlob(store.blobs, Buffer.from(text))));
    await insertRows(store.db, "garbage", ...keys.map((blob) => ({ blob, createdAt: 0 })));
    const blobs = { ...store.blobs, remove: () => noteGarbage(store.db, keys) };
    expect(await collectGarbage({ ...store, blobs }, Date.now())).toBe(1);
  });

  test("a summary of an older revision is not kept", async () => {
    const { store, key } = await withProject();
    await addUpload(store, key, upload(key, "one"), "ci");
    const older = await findCommit(store.db, key);
    await addUpload(store, key, upload(key, "two"), "ci");
    await saveSummary(store.db, older, "stale");
    expect((await findCommit(store.db, key)).summary).toBeNull();
  });

  test("a withdrawn upload's blobs go after the grace, and its commit with the last one", async () => {
    const { store, key } = await withProject();
    for (const id of ["one", "two"]) await addUpload(store, key, upload(key, id), "ci");
    const [one, two] = await listUploads(store.db, key);
    await withdrawUpload(store.db, key, one.id);
    expect(await collectGarbage(store, Date.now())).toBe(0);
    expect(await collectGarbage(store, afterGrace())).toBe(1);
    expect(await store.blobs.get(one.factsBlob)).toBeUndefined();
    expect(String(await store.blobs.get(two.factsBlob))).toBe("two");
    await withdrawUpload(store.db, key, two.id);
    expect(await findCommit(store.db, key)).toBeUndefined();
  });

  test("retention drops old commits, links and sessions, and keeps the default branch's newest commit", async () => {
    const { store, key } = await withProject();
    for (const [at, branch] of ["main", "main", "topic"].entries()) {
      await addUpload(store, { ...key, sha: sha(at), branch, committedAt: at }, upload(key, "one"), "ci");
    }
    const share = { ...key, sha: sha(0), source: 0, createdBy: "ada" };
    const ending = await createShare(store, { ...share, expiresAt: Date.now() + DAY }, Buffer.from("page"));
    const lasting = await createShare(store, { ...share, expiresAt: null }, Buffer.from("page"));
    const session = await startSession(store.db, { tokenHash: "hash", person: null }, 3600);
    expect(await findSession(store.db, session)).toMatchObject({ tokenHash: "hash" });

    expect((await applyRetention(store, 0, Date.now() + 40 * DAY)).commits).toBe(0);
    expect((await applyRetention(store, 50, Date.now() + 40 * DAY)).commits).toBe(0);
    await saveProject(store.db, "shop", { retentionDays: 30 });
    expect(await applyRetention(store, 50, Date.now() + 40 * DAY)).toMatchObject({ commits: 2, blobs: 2 });
    const rows = await listCommits(store.db, key.projectId, {}, { limit: 9, offset: 0 });
    expect(rows.map((row) => row.sha)).toEqual([sha(1)]);
    expect((await findShare(store.db, ending.secret)).pageBlob).toBeNull();
    expect(String(await store.blobs.get((await findShare(store.db, lasting.secret)).pageBlob))).toBe("page");
    expect(await findSession(store.db, session)).toBeUndefined();
  });

  test("deleting a project takes its rows and blobs, and no other's", async () => {
    const { store, key } = await withProject();
    const other = { ...key, projectId: (await saveProject(store.db, "other")).id };
    for (const each of [key, other]) await addUpload(store, each, upload(each, "one"), "ci");
    await deleteProject(store.db, key.projectId);
    expect(await collectGarbage(store, afterGrace())).toBe(1);
    expect(await listUploads(store.db, key)).toEqual([]);
    expect(String(await store.blobs.get((await listUploads(store.db, other))[0].factsBlob))).toBe("one");
  });
});

test.skipIf(lacksS3())("a bucket that refuses the keys stops the start, and the message holds no secret", async () => {
  const env = { ...(await freshBucket()), PROOFLINE_S3_SECRET_ACCESS_KEY: "not-the-secret" };
  const { message } = await openStore(readSettings(env, scratch())).catch((error) => error);
  expect(message).toMatch(/PROOFLINE_S3_URL.*403/);
  expect(message).not.toContain("not-the-secret");
});

test("a data folder that is a file is named", async () => {
  const data = `${scratch({ file: "" })}/file`;
  await expect(openStore(readSettings({}, data))).rejects.toThrow(`Cannot open the data folder ${data}`);
});

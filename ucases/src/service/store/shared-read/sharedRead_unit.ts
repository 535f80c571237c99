import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { sharedRead } from "../../../../../src/service/store/shared-read.ts";

test("readers of one turn share a query, and a later one never joins a query that has started", async () => {
  let queries = 0;
  const read = sharedRead(async (_db, key: string) => {
    const answer = key + ++queries;
    await nextTurn();
    return answer;
  });
  const db = {};
  const early = [read(db, "a"), read(db, "a"), read(db, "b")];
  await nextTurn();
  expect(await Promise.all([...early, read(db, "a")])).toEqual(["a1", "a1", "b2", "a3"]);
});

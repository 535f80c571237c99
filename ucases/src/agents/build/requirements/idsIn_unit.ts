import { expect, test } from "vitest";
import { idsIn } from "../../../../../src/agents/build/requirements.ts";

const REQUIREMENTS = ["R1", "R10", "R2.1", "REQ-7"].map((id) => ({ id, text: "" }));

test.each([
  ["R10 adds, unlike R1.", ["R10", "R1"]],
  ["test_r2_1_halves", ["R2.1"]],
  ["test_r1_100_items", ["R1"]],
  ["TestREQ7Adds", ["REQ-7"]],
  ["user1 and R11", []],
])("%s names %j", (name, ids) => {
  expect(idsIn(name, REQUIREMENTS)).toEqual(ids);
});

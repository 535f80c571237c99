import { expect, test } from "vitest";
import { collectOne } from "../../../../../support/in-process.ts";

test.each([
  ["await new Promise((done) => each(done));", 1],
  ["await new Promise((done) => each(() => setTimeout(() => done())));", 1],
  ["double(1); await new Promise((done) => setTimeout(done));", 0],
  ["await new Promise((done) => later(1).then(() => done()));", 0],
  ["new Promise((done) => each(done));", 0],
])("%s waits for %i callbacks", async (body, count) => {
  expect((await collectOne(body)).assertions).toBe(count);
});

test("a wait in a hook checks nothing", async () => {
  expect((await collectOne("", "beforeEach(() => new Promise((done) => each(done)));")).assertions).toBe(0);
});

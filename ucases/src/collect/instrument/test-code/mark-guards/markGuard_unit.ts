import { expect, test } from "vitest";
import { collectOne } from "../../../../../support/in-process.ts";

test.each([
  ['if (double(2) !== 4) throw new Error("wrong");', 1],
  ['if (double(2) === 4) return; throw new Error("wrong");', 1],
  ["double(2) === 4 || assert.fail();", 1],
  ['try { check(-1); } catch { return; } throw new Error("no throw");', 1],
  ["try { double(1); } catch (error) { throw error; }", 0],
  ["if (double(2) !== 4) console.log(1);", 0],
])("%s makes %i assertions", async (body, count) => {
  expect((await collectOne(body)).assertions).toBe(count);
});

import { expect, test } from "vitest";
import { collectInProcess } from "../../../../support/in-process.ts";
import { scratch } from "../../../../support/scratch.ts";

test("a result may arrive through a file, but not through one that is old or the test's own", async () => {
  const { codes } = await collectInProcess({
    "src/save.ts": 'import { writeFileSync } from "node:fs"; export function save(path) { writeFileSync(path, "1"); }',
    "test/save.test.ts": `import fs from "node:fs"; import { save } from "../src/save";
      const folder = ${JSON.stringify(scratch())};
      save(folder + "/a");
      test("saved", () => expect(fs.readFileSync(folder + "/a", "utf8")).toBe("1"));
      test("own", () => { fs.writeFileSync(folder + "/b", "2"); expect(fs.readFileSync(folder + "/b", "utf8")).toBe("2"); });
      test("old", () => expect(fs.existsSync(process.execPath)).toBe(true));`,
  });
  expect(["saved", "own", "old"].map(codes)).toEqual([[], ["zero-over-zero"], ["zero-over-zero"]]);
});

import { expect, test } from "vitest";
import { loadConfig } from "../../../../src/config/load.ts";
import { scratch } from "../../../support/scratch.ts";

test("gives the defaults where there is no file, and reads one that PowerShell saved", () => {
  expect(loadConfig(scratch()).conventions.folder).toBe("ucases");
  const saved = Buffer.from('\uFEFF{"runner":"jest"}\r\n', "utf16le");
  expect(loadConfig(scratch({ "proofline.config.json": saved })).runner).toBe("jest");
});

test("refuses a folder in its place", () => {
  expect(() => loadConfig(scratch({ "proofline.config.json/a": "" }))).toThrow("must be a file");
});

import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { atomicWrite } from "../../../../src/system/atomic-write.ts";
import { scratch } from "../../../support/scratch.ts";

test("it writes through a link, keeps the mode, and leaves no draft", () => {
  const root = scratch({ real: "old" });
  chmodSync(join(root, "real"), 0o600);
  symlinkSync("real", join(root, "link"));
  atomicWrite(join(root, "link"), "new");
  expect(readFileSync(join(root, "real"), "utf8")).toBe("new");
  expect(statSync(join(root, "real")).mode & 0o777).toBe(0o600);
  expect(readdirSync(root)).toEqual(["link", "real"]);
});

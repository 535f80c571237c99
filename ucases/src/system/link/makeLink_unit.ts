import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeLink } from "../../../../src/system/link.ts";
import { scratch } from "../../../support/scratch.ts";

test("on Windows, links a folder and copies a file", () => {
  const root = scratch({ "from/bin/jest.cmd": "@node" });
  for (const name of ["bin", "bin/jest.cmd"])
    makeLink(join(root, "from", name), join(root, "to", name.replace("/", "-")), undefined, "win32");
  expect(lstatSync(join(root, "to/bin")).isSymbolicLink()).toBe(true);
  expect(lstatSync(join(root, "to/bin-jest.cmd")).isFile()).toBe(true);
  expect(readFileSync(join(root, "to/bin-jest.cmd"), "utf8")).toBe("@node");
});

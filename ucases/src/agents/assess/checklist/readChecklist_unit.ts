import { join } from "node:path";
import { expect, test } from "vitest";
import { readChecklist } from "../../../../../src/agents/assess/checklist.ts";
import { repository } from "../../../../support/git.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

test("a checklist in the repository is the base's, and one outside it is read as it is", () => {
  const list = "# Review\r\nPlease tick.\r\n<!-- - not this -->\r\n- [x] It has\r\n  a test\r\n\r\n1. Docs\r\n";
  const root = writeTree(repository({ "list.md": list, "empty.md": "# None\n" }), {
    "list.md": "- Fine",
    "new.md": "- Fine",
  });
  expect(readChecklist(root, "main", join(root, "list.md"))).toEqual(["It has a test", "Docs"]);
  expect(readChecklist(root, "main", join(scratch({ "list.txt": "One\nTwo\n" }), "list.txt"))).toEqual(["One", "Two"]);
  expect(readChecklist(root, "main")).toEqual([]);
  expect(() => readChecklist(root, "main", join(root, "new.md"))).toThrow("main has no new.md");
  expect(() => readChecklist(root, "main", join(root, "empty.md"))).toThrow("has 0 items");
});

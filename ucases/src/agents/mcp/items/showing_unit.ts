import { expect, test } from "vitest";
import { showing } from "../../../../../src/agents/mcp/items.ts";

test("a crashed runner's last words are shown only where no test is hidden", () => {
  const message = "The runner was killed. Its last words:\nSECRET";
  const work = { items: [{ kind: "missing-data", file: ".", line: null, name: null, message }] };
  const hidden = { isHidden: () => false, files: [] };
  expect(showing(undefined, undefined).items(work)[0].message).toBe(message);
  expect(showing(hidden, undefined).items(work)[0].message).toBe("The runner was killed. Its last words:");
});

test("after a typo, an agent is told to mend it, and not to exclude the file or to call a person", () => {
  const item = { kind: "missing-data", line: null, name: null, code: "collection-failed", blocks: true };
  const items = [
    { ...item, file: "a.js", message: "Fix it, or add it to sources.exclude in proofline.config.json." },
    { ...item, file: "hidden.js", message: "SECRET" },
  ];
  const shown = showing({ isHidden: (path) => path === "hidden.js", files: [] }, undefined).items({ items } as never);
  expect(shown.map(({ message }) => message)).toEqual([
    "Fix it.",
    expect.stringContaining("Mend the other items first"),
  ]);
});

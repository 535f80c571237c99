import { expect, test } from "vitest";
import { showing } from "../../../../../src/agents/mcp/items.ts";

test("a crashed runner's last words are shown only where no test is hidden", () => {
  const message = "The runner was killed. Its last words:\nSECRET";
  const work = { items: [{ kind: "missing-data", file: ".", line: null, name: null, message }] };
  const hidden = { isHidden: () => false, files: [] };
  expect(showing(undefined, undefined).items(work)[0].message).toBe(message);
  expect(showing(hidden, undefined).items(work)[0].message).toBe("The runner was killed. Its last words:");
});

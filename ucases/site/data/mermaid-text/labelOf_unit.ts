import mermaid from "mermaid";
import { expect, test } from "vitest";
import { labelOf } from "../../../../site/data/mermaid-text.ts";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'" };
async function drawnTexts(source: string): Promise<string[]> {
  const { svg } = await mermaid.render("d", source);
  return [...svg.matchAll(/<text[^>]*>(.*?)<\/text>/g)].map(([, text]) =>
    text.replace(/<[^>]+>/g, "").replace(/&(#?\w+);/g, (_, name) => ENTITIES[name]),
  );
}

test.each([
  'a"] --> X["b',
  "<b>x</b><br>y",
  "`**x**` __y__",
  "a; end #35; &lt;",
  "%%{init}%% $$x$$",
  "fa:fa-car \\n",
  "größe_名",
])("keeps %s as text in a graph and in a sequence", async (name) => {
  expect(await drawnTexts(`flowchart LR\n A["${labelOf(name)}"]`)).toEqual([name]);
  expect(await drawnTexts(`sequenceDiagram\n A->>B: ${labelOf(name)}`)).toContain(name);
});

test("keeps the end of a long name, on one line", () => {
  expect(labelOf("one\ntwo three", 8)).toBe("…o three");
});

import { expect, test } from "vitest";
import { scriptsOf } from "../../../../../src/source/javascript/component.ts";

const words = (text: string) => scriptsOf(text).code.replace(/\s+/g, " ").trim();

test("keeps each script where it stands, and blanks the rest", () => {
  const text = "<template><b>é</b></template>\r\n<script setup>\r\nlet a\r\n</script>";
  const { code, markup } = scriptsOf(text);
  expect([code.length, code.indexOf("let a"), markup]).toEqual([text.length, text.indexOf("let a"), 0]);
});

test.each([
  ["<script module>a</script>\n<script>(b)</script>", "a; (b);"],
  ['<script lang="ts" generics="T extends Map<A, B>">a</script>', "a;"],
  ["<!-- <script>a</script> -->\n<script>b</script>", "b;"],
  ["<svelte:head>\n<script>a</script>\n</svelte:head>", ""],
  ['{@html "<script>a</script>"}', ""],
  ['<script type="application/ld+json">{"a": 1}</script>', ""],
  ['<script src="./a.js" />\n<script>b</script>', "b;"],
])("of %j reads %j", (text, code) => {
  expect(words(text)).toBe(code);
});

test("takes the language from the tag, and finds no markup in scripts and styles alone", () => {
  expect(scriptsOf("\uFEFF<script lang='tsx'>a</script>\n<style>b {}</style>\n")).toMatchObject({
    language: "tsx",
    markup: undefined,
  });
});

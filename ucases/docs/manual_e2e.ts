import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import Slugger from "github-slugger";
import { marked, type Token } from "marked";
import { expect, test } from "vitest";
import { execute, REPOSITORY } from "../support/cli.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const README = join(REPOSITORY, "README.md");
const MANUAL = readdirSync(join(REPOSITORY, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join(REPOSITORY, "docs", name));

function readTokens(page: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

function readAnchors(page: string): string[] {
  const slugger = new Slugger();
  return readTokens(page).flatMap((token) => (token.type === "heading" ? [slugger.slug(token.text)] : []));
}

function readLinks(page: string) {
  return readTokens(page)
    .flatMap((token): string[] => (token.type === "link" || token.type === "image" ? [token.href] : []))
    .filter((href) => !/^[a-z]+:/.test(href))
    .map((href) => {
      const [path, anchor] = href.split("#");
      return { href, target: path ? join(dirname(page), path) : page, anchor };
    });
}

function findBrokenLinks(page: string): string[] {
  return readLinks(page)
    .filter(({ target, anchor }) => !existsSync(target) || (anchor && !readAnchors(target).includes(anchor)))
    .map(({ href }) => href);
}

function checkPages(...folder: string[]) {
  return execute(process.execPath, [join(REPOSITORY, "scripts/docs.mjs"), "--check", ...folder]);
}

test("every relative link and anchor in the manual leads somewhere", () => {
  const broken = [README, join(REPOSITORY, "CONTRIBUTING.md"), ...MANUAL].flatMap((page) =>
    findBrokenLinks(page).map((href) => `${relative(REPOSITORY, page)}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test("a link to a missing page or heading is found, in a table too", () => {
  const folder = scratch();
  writeTree(folder, { "a.md": "# `--each`\n\n[a](#--each) [b](b.md)\n\n| x |\n|---|\n| [c](a.md#gone) |\n" });
  expect(findBrokenLinks(join(folder, "a.md"))).toEqual(["b.md", "a.md#gone"]);
});

test("the README leads to every page of the manual", () => {
  const linked = readLinks(README).map(({ target }) => target);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the pages of commands, config and findings say what the program says", async () => {
  expect(await checkPages()).toMatchObject({ status: 0, stderr: "" });
});

test("a page that names a flag which the program lacks is stale", async () => {
  const folder = scratch();
  cpSync(join(REPOSITORY, "docs/reference"), folder, { recursive: true });
  const page = join(folder, "commands.md");
  writeFileSync(page, readFileSync(page, "utf8").replace("`--strict`", "`--stern`"));
  expect(await checkPages(folder)).toMatchObject({ status: 1, stderr: expect.stringMatching(/commands\.md is stale/) });
});

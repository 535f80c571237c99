import { readFileSync } from "node:fs";
import type { Parser, Tree } from "web-tree-sitter";
import { go } from "./languages/go.ts";
import type { Language } from "./languages/language.ts";
import { lua } from "./languages/lua.ts";
import { python } from "./languages/python.ts";

const LANGUAGES: Language[] = [lua, python, go];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extension }) => path.endsWith(extension));
}

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function parserFor(grammar: string): Promise<Parser> {
  const treeSitter = await import("web-tree-sitter");
  runtime ??= treeSitter.Parser.init();
  await runtime;
  // The path holds both from `src/` under the tests and from `dist/`.
  const wasm = readFileSync(new URL(`../../dist/grammars/${grammar}.wasm`, import.meta.url));
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(wasm));
}

/** Undefined for a language with no grammar. The tree lives in WebAssembly memory, so call its `delete()`. */
export async function parseTree(path: string, text: string): Promise<Tree | undefined> {
  const grammar = languageOf(path)?.grammar;
  if (!grammar) return undefined;
  const parser = parsers.get(grammar) ?? parserFor(grammar);
  parsers.set(grammar, parser);
  return (await parser).parse(text) ?? undefined;
}

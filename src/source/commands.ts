// A command's file often has no extension, and then only its first line tells its language.
import { statSync } from "node:fs";
import { join, posix } from "node:path";
import type { Config } from "../model/config.ts";
import { readText } from "../system/text.ts";
import { isProduct } from "./kinds.ts";

/** A larger file with no extension is a compiled program, a bundle or data. */
const MOST_BYTES = 1_000_000;

function readIfScript(file: string): string {
  try {
    return statSync(file).size < MOST_BYTES ? readText(file) : "";
  } catch {
    // Such as a key that only its owner may read.
    return "";
  }
}

/** The text of the product's files that have no extension and whose first line fits, by path. */
export function readCommands(root: string, config: Config, all: string[], shebang: RegExp): Map<string, string> {
  const paths = all.filter((path) => posix.extname(path) === "" && isProduct(path, config));
  const texts = paths.map((path) => [path, readIfScript(join(root, path))] as const);
  return new Map(texts.filter(([, text]) => shebang.test(text)));
}

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { loadConfig } from "../../config/load.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import { listSome } from "../../model/phrases.ts";
import { plain } from "../../render/terminal-text.ts";
import { draftOwnerFile } from "../../runners/setup/draft-owner-file.ts";
import { isJavaScript, isSourcePath } from "../../source/kinds.ts";
import { outline } from "../../source/outline.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { textNow } from "../last-evidence.ts";
import { checkOwnerPattern } from "../owner-pattern.ts";
import { projectPath } from "../project-path.ts";

async function checkFunction(path: string, text: string, name: string): Promise<void> {
  const parsed = await outline(path, text).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be parsed: ${messageOf(error)}. Correct it first.`);
  });
  const names = [...new Set(parsed?.functions.map((each) => each.name))];
  if (parsed && !names.includes(name)) {
    const meant = names.find((each) => each.endsWith(`.${name}`)) ?? nearest(name, names);
    const hint = meant ? `Did you mean ${meant}?` : `It has ${listSome(names, 10) || "none at all"}.`;
    throw new UsageError(plain(`${path} has no function ${name}. ${hint}`));
  }
  if (/[/\\\p{Cc}]/u.test(name))
    throw new UsageError(plain(`${name} cannot be a file's name. Give the function a plain one.`));
}

export function define(command: Command): void {
  withRoot(command)
    .argument("<source>", "the source file, such as src/cart.ts")
    .argument("<function>", "the function, such as total or Cart.add")
    .action(async (source: string, name: string, flags: RootFlags) => {
      const root = rootOf(flags);
      const config = loadConfig(root);
      const sourcePath = projectPath(root, source);
      const sourceText = sourcePath.startsWith("../") ? undefined : textNow(root, sourcePath);
      if (sourceText === undefined)
        throw new UsageError(`${source} is not a file in ${root}. Give a source file's path.`);
      if (!isSourcePath(sourcePath, config)) {
        throw new UsageError(
          `${sourcePath} does not count as source. If it is, name it in "sources" (see \`proofline explain config\`).`,
        );
      }
      await checkFunction(sourcePath, sourceText, name);

      const { path, text, advice = [] } = await draftOwnerFile({ root, config, sourcePath, sourceText, name });
      if (existsSync(join(root, path))) throw new UsageError(`${path} exists already. Add the test there.`);
      if (text === undefined) throw new UsageError(`There is no template for this language. Write ${path}.`);
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text, { flag: "wx" });
      console.log(plain(`Wrote ${path}, which owns ${name} in ${sourcePath}.`));
      for (const line of isJavaScript(path) ? await checkOwnerPattern(root, config, path) : advice)
        console.log(plain(line));
    });
}

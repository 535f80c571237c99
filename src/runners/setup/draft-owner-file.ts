// Where a function's owner file goes, and a text to start it with.
import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { manifestIn } from "../../collect/detect/manifest.ts";
import { runnersIn } from "../../collect/detect/signs.ts";
import type { Config } from "../../model/config.ts";
import { extensionOf, ownerPathFor } from "../../ownership/owner-path.ts";
import { isJavaScript } from "../../source/kinds.ts";
import { JAVASCRIPT_RUNNERS, RUNNERS } from "../index.ts";
import { type AnyRunner, type OwnerFileRequest, runsJavaScript } from "../runner.ts";
import { ownerTemplate } from "./owner-template.ts";

export interface Draft {
  /** A file may be there already. */
  path: string;
  /** Absent for a language that has no template. */
  text?: string;
  advice?: string[];
}

/** The folders around a file, innermost first, each with a closing slash. The root is the empty one. */
function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [""] : [`${folder}/`, ...foldersAround(folder)];
}

/** The nearest `ucases/` that exists, or else the nearest package. */
function homeOf(root: string, path: string, { conventions }: Config): string {
  const around = foldersAround(path);
  const isPackage = (name: string): boolean =>
    name === "package.json" || JAVASCRIPT_RUNNERS.some(({ detection }) => detection.manifests?.includes(name));
  const withOwners = around.find((folder) => existsSync(join(root, folder, conventions.folder)));
  return withOwners ?? around.find((folder) => readdirSync(join(root, folder)).some(isPackage)) ?? "";
}

/** It writes nothing. */
export async function draftOwnerFile(request: OwnerFileRequest): Promise<Draft> {
  const { root, config, sourcePath, sourceText, name } = request;
  const home = homeOf(root, sourcePath, config);
  const pathWith = (extension: string): string => ownerPathFor(sourcePath, name, extension, home, config.conventions);
  if (!isJavaScript(sourcePath)) {
    const runners: readonly AnyRunner[] = RUNNERS;
    const runner = runners
      .flatMap((each) => (runsJavaScript(each) ? [] : each))
      .find(({ language }) => language.extensions.includes(posix.extname(sourcePath)));
    return runner?.ownerFile?.(request) ?? { path: pathWith(extensionOf(sourcePath)) };
  }
  const around = foldersAround(sourcePath).map((folder) => join(root, folder));
  const [runner = RUNNERS[0]] = around.flatMap((folder) => runnersIn(JAVASCRIPT_RUNNERS, folder, config));
  const { ownerFile: style } = await runner.setup();
  const taken = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"]
    .map(pathWith)
    .find((path) => existsSync(join(root, path)));
  const ownerPath = taken ?? pathWith(style.extension?.(extensionOf(sourcePath)) ?? extensionOf(sourcePath));
  const plainScript = /\.jsx?$/.test(ownerPath) && manifestIn(join(root, home)).type !== "module";
  const required = ownerPath.endsWith(".cjs") || (plainScript && !/^\s*(import|export)\s/m.test(sourceText));
  const commonJs = required && style.allowsRequire;
  return { path: ownerPath, text: ownerTemplate({ style, sourcePath, sourceText, ownerPath, name, commonJs }) };
}

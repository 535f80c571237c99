// Whether Go's import graph shows all the Go source on which a package's tests depend. Any doubt is a no.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { remembered } from "../../../formats/paths/checkout.ts";

export const IMPORT_FIELDS = "Standard,Imports,EmbedFiles,TestEmbedFiles,XTestEmbedFiles";
/** With these, code can build, load or parse a package that it does not import. */
const REACHES_FURTHER = /^(os\/exec|plugin|net\/http\/cgi|go\/(parser|build|importer))$/;
/** To read a Go file, code must name it or list its folder. */
const MAY_READ_SOURCE =
  /\.go["`]|\.(ReadDir|Readdir\w*|Walk|WalkDir|Glob|DirFS|OpenRoot|StartProcess|ForkExec)\b|\bsyscall\.Exec\b/;

type FileField = "GoFiles" | "CgoFiles" | "EmbedFiles" | "TestEmbedFiles" | "XTestEmbedFiles";
/** As `go list -deps -test` has it. */
export interface Importer extends Partial<Record<FileField | "Imports", string[]>> {
  ImportPath: string;
  Dir?: string;
  Standard?: boolean;
  Error?: unknown;
}

/** Gives the answer by a package's import path. `isOwn` tells the project's folders from those of its dependencies. */
export function importsReader(listed: Importer[], isOwn: (folder: string) => boolean): (path: string) => boolean {
  const byPath = new Map(listed.map((each) => [each.ImportPath, each]));
  const isInDoubt = remembered((path: string): boolean => {
    const each = byPath.get(path);
    if (each?.Standard || path === "C") return false;
    if (!each?.Dir || each.Error || each.Imports?.some((name) => REACHES_FURTHER.test(name))) return true;
    const { Dir, GoFiles = [], CgoFiles = [], EmbedFiles = [], TestEmbedFiles = [], XTestEmbedFiles = [] } = each;
    if (!isOwn(Dir)) return false;
    return (
      [...EmbedFiles, ...TestEmbedFiles, ...XTestEmbedFiles].some((name) => name.endsWith(".go")) ||
      [...GoFiles, ...CgoFiles].some((name) => MAY_READ_SOURCE.test(readFileSync(join(Dir, name), "utf8")))
    );
  });
  return (path) => {
    const linked = new Set(byPath.get(`${path}.test`)?.Imports);
    for (const each of linked) for (const name of byPath.get(each)?.Imports ?? []) linked.add(name);
    return linked.size > 0 && ![...linked].some(isInDoubt);
  };
}

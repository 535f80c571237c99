import { existsSync, realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The file that a specifier names. Null for what is surely not the project's; undefined where that is not known. */
export type Resolver = (specifier: string) => string | null | undefined;

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"];

function fileAt(path: string): string | undefined {
  // TypeScript files import each other by the name that they will have once built.
  const typed = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  const candidates = [
    path,
    typed,
    `${typed}x`,
    ...EXTENSIONS.flatMap((each) => [path + each, join(path, `index${each}`)]),
  ];
  const found = candidates.find((each) => existsSync(each) && statSync(each).isFile());
  return found && realpathSync.native(found);
}

/** For runners that do not lend us their own. It knows no aliases, and says so by answering undefined. */
export function plainResolver(importer: string): Resolver {
  return (specifier) => {
    if (isBuiltin(specifier) || /^(node|npm|jsr|https?|data):|^@std\//.test(specifier)) return null;
    if (specifier.startsWith("file:")) return fileAt(fileURLToPath(specifier));
    if (/^[./]/.test(specifier)) return fileAt(resolve(dirname(importer), specifier));
    const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
    for (let folder = dirname(importer); folder !== dirname(folder); folder = dirname(folder)) {
      const installed = join(folder, "node_modules", name);
      // A link out of node_modules is a package of the workspace.
      if (existsSync(installed))
        return /[\\/]node_modules[\\/]/.test(realpathSync.native(installed)) ? null : undefined;
    }
    return undefined;
  };
}

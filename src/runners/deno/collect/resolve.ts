import { dirname, join, resolve, sep } from "node:path";
import { plainResolver, type Resolver } from "../../../collect/instrument/resolve.ts";
import { type ConfigsOf, type DenoConfig, readDenoConfig } from "../config.ts";

type ImportMap = Pick<DenoConfig, "folder" | "imports">;

/** However a project gets these, even as a copy of its own, they are not its product. */
const TEST_LIBRARY = /^@std\/(assert|expect|testing)($|\/)/;

function mapped({ folder, imports = {} }: ImportMap, specifier: string): string | undefined {
  const stands = (key: string): boolean =>
    key === specifier || specifier.startsWith(key.endsWith("/") ? key : `${key}/`);
  const [key] = Object.keys(imports)
    .filter(stands)
    .sort((a, b) => b.length - a.length);
  const target = key && imports[key];
  if (!key || !target) return undefined;
  const whole = target + specifier.slice(key.length);
  return whole.startsWith(".") ? resolve(folder, whole) : whole;
}

function exportedBy({ name, exports, folder }: DenoConfig, specifier: string): string | undefined {
  if (!name || !`${specifier}/`.startsWith(`${name}/`)) return undefined;
  const path = (typeof exports === "string" ? { ".": exports } : exports)?.[`.${specifier.slice(name.length)}`];
  return path && join(folder, path);
}

/** Whether a file is what an import map gives for one of those libraries. */
export function isTestLibrary(file: string, configsOf: ConfigsOf): boolean {
  return configsOf(dirname(file)).some(({ folder, imports = {} }) =>
    Object.entries(imports).some(([key, target]) => {
      const path = TEST_LIBRARY.test(key) && target?.startsWith(".") && resolve(folder, target);
      return path && (file === path || file.startsWith(path + sep));
    }),
  );
}

/** Resolves through import maps and the names of a workspace's members. `named` is the file given with --import-map. */
export function denoResolvers(
  configsOf: ConfigsOf,
  files: string[],
  named: string | undefined,
): (file: string) => Resolver {
  const members = [...new Set(files.flatMap((file) => configsOf(dirname(file))))];
  const isLocal = (path: string | undefined): path is string => path !== undefined && !/^\w\w+:/.test(path);
  const maps = new Map<DenoConfig, ImportMap>(
    members.map((each) => [
      each,
      isLocal(each.importMap) ? readDenoConfig(resolve(each.folder, each.importMap)) : each,
    ]),
  );
  const given = isLocal(named) ? [readDenoConfig(named)] : [];
  return (file) => (specifier) => {
    if (TEST_LIBRARY.test(specifier)) return null;
    const own = [...given, ...configsOf(dirname(file)).map((config) => maps.get(config) ?? config)];
    const found = [
      ...own.map((map) => mapped(map, specifier)),
      ...members.map((member) => exportedBy(member, specifier)),
    ];
    return plainResolver(file)(found.find(Boolean) ?? specifier);
  };
}

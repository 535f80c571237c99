import { isAbsolute } from "node:path";
import remapping from "@jridgewell/remapping";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { plainResolver, type Resolver } from "../../../collect/instrument/resolve.ts";
import { environmentsOf, type PluginContainer, type Project } from "../internals.ts";

/** With one of these, Vite gives something about the file, and not its code. */
const NOT_CODE = /[?&](raw|url|inline|worker|sharedworker|init)\b/;

async function resolverOf(container: PluginContainer, specifiers: string[], importer: string): Promise<Resolver> {
  const plain = plainResolver(importer);
  const resolveOne = async (specifier: string): Promise<ReturnType<Resolver>> => {
    if (/^(node:|vitest($|\/))/.test(specifier)) return null;
    const id = await container.resolveId(specifier, importer).then(
      (found) => found?.id.replace(/\?.*/, ""),
      () => undefined,
    );
    return id && isAbsolute(id) ? id : plain(specifier);
  };
  const resolved = new Map(await Promise.all(specifiers.map(async (each) => [each, await resolveOne(each)] as const)));
  return (specifier) => resolved.get(specifier);
}

/**
 * Instruments each module ahead of every Vite plugin. A plugin of our own would not reach projects that do not extend
 * the root config, and could not come before the project's `enforce: "pre"` plugins.
 */
export function instrumentProject(project: Project, instrumenter: Instrumenter): void {
  for (const { pluginContainer: container, moduleGraph } of environmentsOf(project)) {
    const transform = container.transform.bind(container);
    container.transform = async (code, id, options) => {
      const file = id.replace(/\?.*/, "");
      const prepared = NOT_CODE.test(id) ? undefined : instrumenter.prepare(file, code);
      const instrumented = prepared?.finish(await resolverOf(container, prepared.specifiers, file));
      if (!instrumented) return transform(code, id, options);
      const map = instrumented.map(file);
      const inMap = options?.inMap ? remapping([map, options.inMap as typeof map], () => null) : map;
      return transform(instrumented.code, id, { ...options, inMap });
    };
    // A custom sequencer or reporter may have imported product code already.
    moduleGraph.invalidateAll();
  }
}

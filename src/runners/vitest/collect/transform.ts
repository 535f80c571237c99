import { isAbsolute } from "node:path";
import remapping from "@jridgewell/remapping";
import { compileAsync } from "../../../collect/instrument/around-compiler.ts";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { plainResolver, type Resolver } from "../../../collect/instrument/resolve.ts";
import { environmentsOf, type PluginContainer, type Project } from "../internals.ts";
import type { MarksAhead, Resolved } from "./ahead.ts";

/** With one of these, Vite gives something about the file, and not its code. */
const NOT_CODE = /[?&](raw|url|inline|worker|sharedworker|init|type=(style|custom))\b/;

export async function resolveAll(
  container: PluginContainer,
  specifiers: string[],
  importer: string,
): Promise<Resolved> {
  const plain = plainResolver(importer);
  const resolveOne = async (specifier: string): Promise<ReturnType<Resolver>> => {
    if (/^(node:|vitest($|\/))/.test(specifier)) return null;
    const id = await container.resolveId(specifier, importer).then(
      (found) => found?.id.replace(/\?.*/, ""),
      () => undefined,
    );
    return id && isAbsolute(id) ? id : plain(specifier);
  };
  return new Map(await Promise.all(specifiers.map(async (each) => [each, await resolveOne(each)] as const)));
}

/**
 * Stands around all of Vite's plugins. A plugin of our own would not reach projects that do not extend the root config,
 * and could come neither before all of the project's nor after them.
 */
export function instrumentProject(project: Project, instrumenter: Instrumenter, ahead: MarksAhead): void {
  for (const { pluginContainer: container, moduleGraph } of environmentsOf(project)) {
    const transform = container.transform.bind(container);
    container.transform = async (code, id, options) => {
      const file = id.replace(/\?.*/, "");
      if (NOT_CODE.test(id) || !instrumenter.kindOf(file)) return transform(code, id, options);
      return compileAsync(instrumenter, file, code, {
        markedAhead: await ahead.take(file, code, (specifiers) => resolveAll(container, specifiers, file)),
        async resolver(specifiers) {
          const resolved = await resolveAll(container, specifiers, file);
          return (specifier) => resolved.get(specifier);
        },
        compile(instrumented) {
          if (!instrumented) return transform(code, id, options);
          const map = instrumented.map(file);
          const inMap = options?.inMap ? remapping([map, options.inMap as typeof map], () => null) : map;
          return transform(instrumented.code, id, { ...options, inMap });
        },
        // Vite takes a map's sources for paths, and only those of its own making resolve rightly.
        replace: (result, code, map) => ({
          ...result,
          code,
          map: result.map?.mappings ? { ...result.map, mappings: map.mappings } : map,
        }),
        mapOf: (result) => result.map,
      });
    };
    // A custom sequencer or reporter may have imported product code already.
    moduleGraph.invalidateAll();
  }
}

// Hands Jest's transformer the instrumented text in place of the written one, so every compiler and the hoisting of
// `jest.mock` come after us.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import remapping from "@jridgewell/remapping";
import type { Instrumented } from "../../../collect/instrument/edits.ts";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { plainResolver, type Resolver } from "../../../collect/instrument/resolve.ts";
import { hashText } from "../../../model/hash.ts";
import type { Resolver as JestResolver, ProjectConfig, ScriptTransformer, Transformed } from "../internals.ts";

interface Module {
  source: string;
  instrumented: Instrumented | undefined;
  /** By Jest's own map of the compiled text. */
  maps: Map<string | null, string>;
}

/** Kept for the life of the worker, by project and file. */
const modules = new Map<string, Module>();

function resolverOf(resolver: JestResolver, importer: string): Resolver {
  const plain = plainResolver(importer);
  return (specifier) => {
    if (/^(node:|@jest\/globals$)/.test(specifier)) return null;
    try {
      return resolver.resolveStubModuleName(importer, specifier, {}) ?? resolver.resolveModule(importer, specifier);
    } catch {
      return plain(specifier);
    }
  };
}

/** A map back to the written text. Stack traces and the place of an inline snapshot need its columns. */
function writeMap(file: string, instrumented: Instrumented, theirs: string | null, folder: string): string {
  const isCompiled = theirs !== null && existsSync(theirs);
  // Jest's path holds a hash of the instrumented text, so ours can be kept beside it for later runs.
  const path = isCompiled ? `${theirs}.written` : join(folder, `${hashText(file + instrumented.code)}.map`);
  if (existsSync(path)) return path;
  const ours = instrumented.map(file);
  const compiled = isCompiled && (JSON.parse(readFileSync(theirs, "utf8")) as typeof ours);
  const map = compiled && compiled.sources?.length === 1 ? remapping([compiled, ours], () => null) : compiled || ours;
  const draft = `${path}.${process.pid}-${Math.random()}`;
  writeFileSync(draft, JSON.stringify(map));
  renameSync(draft, path);
  return path;
}

/** `onPath` is told of each of the project's files that passes through. */
export function instrumentTransforms(
  transformer: ScriptTransformer,
  instrumenter: Instrumenter,
  config: ProjectConfig,
  resolver: JestResolver,
  folder: string,
  onPath: (path: string) => void,
): void {
  function moduleOf(file: string, source: string | undefined): Module | undefined {
    const path = instrumenter.pathOf(file);
    if (path === undefined || source === undefined) return undefined;
    onPath(path);
    const key = `${config.id}\0${file}`;
    const known = modules.get(key);
    if (known?.source === source) return known;
    const instrumented = instrumenter.prepare(file, source)?.finish(resolverOf(resolver, file));
    const module = { source, instrumented, maps: new Map() };
    modules.set(key, module);
    return module;
  }

  function mapped(file: string, module: Module | undefined, result: Transformed): Transformed {
    if (!module?.instrumented) return result;
    const { instrumented, maps, source } = module;
    const sourceMapPath = maps.get(result.sourceMapPath) ?? writeMap(file, instrumented, result.sourceMapPath, folder);
    maps.set(result.sourceMapPath, sourceMapPath);
    return { ...result, originalCode: source, sourceMapPath };
  }

  // Where a compiler refuses our text, it gets the written one: its error then reads as it would without us.
  const { transform, transformAsync } = transformer;
  transformer.transform = (file, options, source) => {
    const module = moduleOf(file, source);
    try {
      if (module?.instrumented)
        return mapped(file, module, transform.call(transformer, file, options, module.instrumented.code));
    } catch {
      Object.assign(module ?? {}, { instrumented: undefined });
    }
    return transform.call(transformer, file, options, source);
  };
  transformer.transformAsync = async (file, options, source) => {
    const module = moduleOf(file, source);
    try {
      if (module?.instrumented)
        return mapped(file, module, await transformAsync.call(transformer, file, options, module.instrumented.code));
    } catch {
      Object.assign(module ?? {}, { instrumented: undefined });
    }
    return transformAsync.call(transformer, file, options, source);
  };
}

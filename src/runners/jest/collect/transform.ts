// Stands around Jest's transformer, so that the project's compilers and the hoisting of `jest.mock` see what they expect.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import remapping from "@jridgewell/remapping";
import { type Compiler, compileAsync, compileSync, type Marked } from "../../../collect/instrument/around-compiler.ts";
import type { SourceMap } from "../../../collect/instrument/edits.ts";
import type { Instrumenter } from "../../../collect/instrument/instrumenter.ts";
import { plainResolver, type Resolver } from "../../../collect/instrument/resolve.ts";
import { isInstrumented } from "../../../collect/probe/protocol.ts";
import type {
  Resolver as JestResolver,
  ProjectConfig,
  ScriptTransformer,
  TransformCall,
  Transformed,
} from "../internals.ts";

/** Kept for the life of the worker, by project, file and the kind of module that is asked for. */
const modules = new Map<string, { source: string; result: Transformed }>();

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

function readMap({ sourceMapPath }: Transformed): SourceMap | undefined {
  return sourceMapPath && existsSync(sourceMapPath) ? JSON.parse(readFileSync(sourceMapPath, "utf8")) : undefined;
}

/** Stack traces and the place of an inline snapshot need the map's columns. */
function withMap(result: Transformed, code: string, map: object, folder: string): Transformed {
  const sourceMapPath = join(folder, `${process.pid}-${Math.random().toString(36).slice(2)}.map`);
  writeFileSync(sourceMapPath, JSON.stringify(map));
  return { ...result, code, sourceMapPath };
}

/** `onPath` is told of each of the project's files that passes through. */
export function instrumentTransforms(
  transformer: ScriptTransformer,
  instrumenter: Instrumenter,
  config: ProjectConfig,
  resolver: JestResolver,
  folder: string,
  onPath: (path: string, hasProbes: boolean) => void,
): void {
  const { transform, transformAsync } = transformer;

  /** Jest remembers a file's first result, whatever text it is given later. `transformSource` does not. */
  function compilerFor(file: string, options: TransformCall, source: string, isAsync: boolean): Compiler<Transformed> {
    function backToSource(result: Transformed, instrumented: Marked): Transformed {
      const ours = instrumented.map(file);
      const theirs = readMap(result);
      const map = theirs?.sources?.length === 1 ? remapping([theirs, ours], () => null) : (theirs ?? ours);
      return withMap({ ...result, originalCode: source }, result.code, map, folder);
    }
    return {
      resolver: () => resolverOf(resolver, file),
      compile(instrumented) {
        if (!instrumented && isAsync) return transformAsync.call(transformer, file, options, source);
        if (!instrumented) return transform.call(transformer, file, options, source);
        const { code } = instrumented;
        const asked = { ...options, instrument: false };
        if (!transformer.shouldTransform(file))
          return backToSource({ code, originalCode: source, sourceMapPath: null }, instrumented);
        if (!isAsync) return backToSource(transformer.transformSource(file, code, asked), instrumented);
        return transformer.transformSourceAsync(file, code, asked).then((result) => backToSource(result, instrumented));
      },
      mapOf: readMap,
      replace: (result, code, map) =>
        withMap(result, code, { ...map, ...readMap(result), mappings: map.mappings }, folder),
    };
  }

  function remembered(
    file: string,
    options: TransformCall,
    source: string,
  ): { known?: Transformed; keep(result: Transformed): Transformed } {
    const key = `${config.id}\0${file}\0${options?.supportsStaticESM}`;
    const known = modules.get(key);
    return {
      known: known?.source === source ? known.result : undefined,
      keep(result: Transformed): Transformed {
        modules.set(key, { source, result });
        onPath(instrumenter.pathOf(file) as string, isInstrumented(result.code));
        return result;
      },
    };
  }

  transformer.transform = (file, options, source) => {
    if (source === undefined || !instrumenter.kindOf(file)) return transform.call(transformer, file, options, source);
    const { known, keep } = remembered(file, options, source);
    return keep(known ?? compileSync(instrumenter, file, source, compilerFor(file, options, source, false)));
  };
  transformer.transformAsync = async (file, options, source) => {
    if (source === undefined || !instrumenter.kindOf(file))
      return transformAsync.call(transformer, file, options, source);
    const { known, keep } = remembered(file, options, source);
    return keep(known ?? (await compileAsync(instrumenter, file, source, compilerFor(file, options, source, true))));
  };
}

// The order of the instrumenter and a runner's compilers, for runners that let us call those.
import { isInstrumented } from "../probe/protocol.ts";
import type { Instrumented, SourceMap } from "./edits.ts";
import type { Instrumenter, Prepared } from "./instrumenter.ts";
import type { Resolver } from "./resolve.ts";
import { traceMapOf } from "./source-maps.ts";

export type Marked = Pick<Instrumented, "code" | "map">;

export interface Compiler<Result extends { code: string }> {
  /** Compiles the file as it is written, or our text in its place. */
  compile(instrumented?: Marked): Result | Promise<Result>;
  resolver(specifiers: string[]): Resolver | Promise<Resolver>;
  /** Test code that was marked while the runner was busy with other files. */
  markedAhead?: Marked;
  mapOf(result: Result): unknown;
  replace(result: Result, code: string, map: SourceMap): Result;
}

/** Each value that is yielded comes back once it has settled, so that one text serves both kinds of caller. */
type Steps<Result> = Generator<unknown, Result, unknown>;

function* compile<Result extends { code: string }>(
  instrumenter: Instrumenter,
  file: string,
  text: string,
  compiler: Compiler<Result>,
): Steps<Result> {
  function* finish(prepared: Prepared | undefined): Steps<Instrumented | undefined> {
    return prepared?.finish((yield compiler.resolver(prepared.specifiers)) as Resolver);
  }

  /** Nothing comes back where the compiler refuses our text, or reads the file from the disk instead. */
  function* before(): Steps<Result | undefined> {
    const instrumented = compiler.markedAhead ?? (yield* finish(instrumenter.prepare(file, text)));
    try {
      const result = instrumented && ((yield compiler.compile(instrumented)) as Result);
      return result && isInstrumented(result.code) ? result : undefined;
    } catch {
      return undefined;
    }
  }

  const kind = instrumenter.kindOf(file);
  const early = kind === "source" ? undefined : yield* before();
  if (early) return early;
  const plain = (yield compiler.compile()) as Result;
  if (kind === "other") return plain;
  const map = traceMapOf(file, compiler.mapOf(plain));
  const prepared = instrumenter.prepareCompiled(file, plain.code, map);
  const late = yield* finish(prepared);
  // Where the map is no good, the source is the only text whose places are known.
  const exact = kind === "source" && (!late || prepared?.isRough) ? yield* before() : undefined;
  return exact ?? (late ? compiler.replace(plain, late.code, map ? late.moved(map) : late.map(file)) : plain);
}

export function compileSync<Result extends { code: string }>(...args: Parameters<typeof compile<Result>>): Result {
  const steps = compile(...args);
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

export async function compileAsync<Result extends { code: string }>(
  ...args: Parameters<typeof compile<Result>>
): Promise<Result> {
  const steps = compile(...args);
  let step = steps.next();
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (error: unknown) => steps.throw(error),
    );
  }
  return step.value;
}

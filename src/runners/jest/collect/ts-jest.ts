// ts-jest fails a file for its type errors, and marked test code has errors of its own. So the project's ts-jest checks
// the text as written, and a second one that checks nothing compiles ours. All other text goes to the project's alone.
import { readFileSync } from "node:fs";
import { isInstrumented } from "../../../collect/probe/protocol.ts";
import { hashText } from "../../../model/hash.ts";
import { describeMissing } from "../../internals.ts";
import {
  missingInTsJest,
  type Transformer,
  type TransformOptions,
  type TransformOutput,
  type TsJest,
} from "../internals.ts";

/** What compiled text takes from other modules: `cart_1.total` in CommonJS, and whole statements in an ES module. */
const IMPORTED = /\b[\w$]+_\d+\.[\w$]+|^import\b.*/gm;

/** Types decide what decorator metadata holds, and which imports are left once const enums are put in their place. */
function needsTypes(checked: string, isolated: string): boolean {
  const imported = new Set(checked.match(IMPORTED));
  return checked.includes('"design:') || (isolated.match(IMPORTED) ?? []).some((each) => !imported.has(each));
}

export function typeCheckingAsWritten(
  factory: { createTransformer(options?: object): TsJest },
  given: object | undefined,
): Transformer {
  const checker = factory.createTransformer(given);
  const missing = missingInTsJest(checker);
  if (missing.length > 0) throw new Error(describeMissing("This ts-jest", missing));

  const compiler = factory.createTransformer({ ...given, diagnostics: false });
  const create = compiler._createConfigSet;
  compiler._createConfigSet = (config) => {
    const set = create.call(compiler, config);
    set.isolatedModules = true;
    set.parsedTsConfig.options.isolatedModules = true;
    return set;
  };
  // ts-jest keeps one compiler for each config that it is shown, so this one is shown another.
  let config: object | undefined;

  function compileOurs(
    text: string,
    file: string,
    options: TransformOptions,
    checked?: TransformOutput,
  ): TransformOutput {
    config ??= { ...options.config, compiler: "isolated" };
    const output = compiler.process(text, file, { ...options, config, cacheFS: new Map([[file, text]]) });
    // The project's own output is then marked instead.
    if (checked && needsTypes(checked.code, output.code))
      throw new Error(`${file} cannot be compiled without its types.`);
    return output;
  }
  const written = (file: string): string => readFileSync(file, "utf8");
  const isChecked = (options: TransformOptions): boolean => !checker._configsFor(options).isolatedModules;
  return {
    getCacheKey(text, file, options) {
      if (!isInstrumented(text)) return checker.getCacheKey(text, file, options);
      return hashText(checker.getCacheKey(written(file), file, options) + text);
    },
    process(text, file, options) {
      if (!isInstrumented(text)) return checker.process(text, file, options);
      return compileOurs(
        text,
        file,
        options,
        isChecked(options) ? checker.process(written(file), file, options) : undefined,
      );
    },
    async processAsync(text, file, options) {
      if (!isInstrumented(text)) return checker.processAsync(text, file, options);
      const checked = isChecked(options) ? await checker.processAsync(written(file), file, options) : undefined;
      return compileOurs(text, file, options, checked);
    },
  };
}

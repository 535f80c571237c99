// What runs the tests, for the prompts: a test that is written for another runner costs its author a round.
import { planSuites } from "../../collect/suites/plan-suites.ts";
import type { Config } from "../../model/config.ts";
import { UsageError } from "../../model/errors.ts";
import { distinct } from "../../model/lists.ts";
import { RUNNERS } from "../../runners/index.ts";

/** None where the project does not show one. Our run of the tests then says what is missing. */
export async function findRunners(root: string, config: Config): Promise<string[]> {
  if (config.each !== undefined) return [config.each];
  try {
    const { javaScript, others } = await planSuites({ runners: RUNNERS, root, config });
    const starts = javaScript?.suites.flatMap(({ folder, starts }) => starts.map(({ runner }) => ({ runner, folder })));
    return distinct(
      [...(starts ?? []), ...others].map(({ runner, folder }) => `${runner.title}${folder && ` in ${folder}`}`),
    );
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

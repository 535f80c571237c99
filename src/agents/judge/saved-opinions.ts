import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Opinion, opinionSchema } from "../../model/opinion.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { readText } from "../../system/text.ts";

export function opinionsFolder(out: string): string {
  return join(out, "opinions");
}

/** The opinions saved in a report's folder, by name. A damaged one is named on stderr and left out: it changes no fact. */
export function readOpinions(out: string): Opinion[] {
  const folder = opinionsFolder(out);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.sort().flatMap((name) => {
    try {
      return opinionSchema.parse(JSON.parse(readText(join(folder, name))));
    } catch {
      console.error(`proofline: ${join(folder, name)} is not a saved opinion, so it is left out. Run judge again.`);
      return [];
    }
  });
}

/** Gives the file's path. */
export function saveOpinion(out: string, opinion: Opinion): string {
  const path = join(opinionsFolder(out), `${opinion.name}.json`);
  atomicWrite(path, `${JSON.stringify(opinion, null, 2)}\n`);
  return path;
}

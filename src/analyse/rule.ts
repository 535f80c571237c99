import type { Finding } from "../model/report.ts";
import type { Context } from "./context.ts";
import type { Novelty } from "./novelty.ts";
import type { Raised } from "./raised.ts";

/** All that there is to one finding code. Each file in `findings/` exports one. */
export interface Rule {
  code: string;
  /** Among findings of one level, the lower rank is the more telling, and comes first. */
  rank: number;
  level: Finding["level"];
  /** Where it blocks in spite of `level`, in words. `find` gives those findings their own level. */
  blocksIn?: string;
  /** Under `--strict`, a new one blocks. */
  strict?: true;
  /** It tells of data that is missing, and accuses nobody. */
  missingData?: true;
  /** It blocks even where the baseline has it too. */
  ignoresBaseline?: true;
  /** A comment can answer an accusation. It cannot supply missing data, or open a lock. */
  waivable: boolean;
  /** A lock that a line of config could turn off, or a gate that it could open, would be none. */
  configurable: boolean;
  title: string;
  /** What was seen, in one sentence. */
  seen: string;
  /** What to do. */
  advice: string;
  /** Stands for a group of messages that differ only in a name or a line. */
  gist?: string;
  /** Paragraphs of Markdown, for `proofline explain`. */
  explanation: string[];
  /** `novelty` is given under `--strict` only. */
  find(context: Context, novelty: Novelty | undefined): Raised[];
}

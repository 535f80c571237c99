import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { foldersUpFrom } from "../../system/paths.ts";
import type { Loan } from "./node-modules.ts";

export interface Layout {
  /** Where the repository's top goes. */
  checkout: string;
  /** The node_modules of these folders of the repository, and of the folders above it. */
  loansFor(folders: readonly string[]): { own: Loan[]; outer: Loan[] };
}

const loanOf = (from: string, to: string): Loan => ({ from: join(from, "node_modules"), to: join(to, "node_modules") });

/** Node also looks for packages in the folders above a repository, so those get their like above the checkout. */
export function layOut(top: string, scratch: string): Layout {
  const above = foldersUpFrom(dirname(top)).filter((folder) => existsSync(join(folder, "node_modules")));
  const parents = above.map((_, at) => join(scratch, "in/".repeat(above.length - 1 - at)));
  const checkout = join(parents[0] ?? scratch, basename(top) === "in" ? "project" : basename(top));
  return {
    checkout,
    loansFor: (folders) => ({
      own: folders.map((each) => loanOf(join(top, each), join(checkout, each))).filter(({ from }) => existsSync(from)),
      outer: above.map((folder, at) => loanOf(folder, parents[at] as string)),
    }),
  };
}

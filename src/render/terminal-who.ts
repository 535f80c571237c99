// What `proofline who` prints.
import type { Answer } from "../analyse/queries/who.ts";
import { plain } from "./terminal-text.ts";

const VIA = {
  test: "",
  hook: "in a hook",
  describe: "in a describe body",
  file: "at the top of its file",
  widened: "perhaps: it overlapped with other work",
};

export function whoLines({ headline, tests }: Answer): string[] {
  const rows = tests.map(({ file, line, name, project, outcome, owner, via, earlier }) => {
    const remarks = [owner && "owner", project, outcome !== "passed" && outcome, VIA[via], earlier && "earlier"].filter(
      Boolean,
    );
    const title = name === file ? "" : `  ${name}`;
    return `  ${plain(`${file}${line ? `:${line}` : ""}${title}${remarks.length > 0 ? `  (${remarks.join(", ")})` : ""}`)}`;
  });
  return [plain(headline), ...rows];
}

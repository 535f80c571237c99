// The numbers come from the user's own page, so that no agent can drop a requirement.
import { UsageError } from "../../model/errors.ts";

export interface Requirement {
  /** `R1` for "1.", or the page's own label, such as `REQ-7`. */
  id: string;
  /** Its first paragraph. */
  text: string;
}

const LABELLED = /^(?:#+ |[-*] )?\**((?:R|REQ|FR|NFR)-?\d+(?:\.\d+)*)[*.:)]*\s+(\S.*)$/;
const NUMBERED = /^(?:#+ | )?\**(\d+(?:\.\d+)+|\d+(?=[.)]))[*.)]*\s+(\S.*)$/;
const FENCED = /^(```|~~~)[\s\S]*?^\1/gm;
const GOES_ON = /^\s*[^\s#]/;

/** Where some lines have a label, plain numbers are taken for other lists. */
export function parseRequirements(page: string, file: string): Requirement[] {
  const lines = page.replace(FENCED, "").split(/\r\n?|\n/);
  const start = lines.some((line) => LABELLED.test(line)) ? LABELLED : NUMBERED;
  const found = new Map<string, Requirement>();
  let open: Requirement | undefined;
  for (const line of lines) {
    const [, label, text = ""] = start.exec(line) ?? [];
    if (label === undefined) {
      if (open && GOES_ON.test(line)) open.text += ` ${line.trim()}`;
      else open = undefined;
      continue;
    }
    open = { id: start === NUMBERED ? `R${label}` : label, text: text.trim() };
    if (found.has(open.id))
      throw new UsageError(`${file} has the number ${label} twice. Number each once, or label them R1, R2 and so on.`);
    found.set(open.id, open);
  }
  if (found.size > 0) return [...found.values()];
  throw new UsageError(`${file} has no numbered requirement. Start each on a line of its own, with "1." or "R1:".`);
}

const squeeze = (id: string): string => id.toUpperCase().replace("-", "").replaceAll(".", "_");

/** The ids that a text names, in its order. `test_r1_2_adds` names R1.2, as Python and Go allow no dot in a name. */
export function idsIn(text: string, requirements: readonly Requirement[]): string[] {
  const ids = new Map(requirements.map(({ id }) => [squeeze(id), id]));
  const named = text.matchAll(/(?<=^|[^a-z\d]|^Test)((?:REQ|NFR|FR|R)-?\d+)((?:[._]\d+)*)/gi);
  return [...named].flatMap(([whole, first = ""]) => ids.get(squeeze(whole)) ?? ids.get(squeeze(first)) ?? []);
}

// Telling a thing from those that look like it. Where that cannot be done, there is no answer: never the nearest.
import type { Among } from "../../src/model/judgments.ts";

/** One of the things in a file that share a name. */
export interface Candidate<Item> {
  item: Item;
  fingerprint?: string;
  /** A fingerprint of the lines around it. */
  around(): string | undefined;
  /** Fingerprints of its text without its name, and of that of all others of its kind in the file, whatever their names. */
  bodies?(): { own?: string; others: (string | undefined)[] };
}

export interface Sought {
  fingerprint?: string;
  among?: Among;
  /** Its name says what it is, as `total` and `on("/pay")` do and `app.use()` does not. Then it may have been edited. */
  isNamed: boolean;
  /** The text that holds all the candidates is as it was, so their order is too. */
  isUntouched: boolean;
}

const twinsIn = <Item>(candidates: Candidate<Item>[], fingerprint?: string): Candidate<Item>[] =>
  candidates.filter((each) => each.fingerprint === fingerprint);

/** Its surroundings, where no twin has the same. */
function ownSurroundings<Item>(twin: Candidate<Item>, twins: Candidate<Item>[]): string | undefined {
  const around = twin.around();
  return twins.some((other) => other !== twin && other.around() === around) ? undefined : around;
}

export function amongOf<Item>(candidates: Candidate<Item>[], item: Item): Among | undefined {
  const own = candidates.find((each) => each.item === item);
  if (!own) return undefined;
  const twins = twinsIn(candidates, own.fingerprint);
  const around = twins.length > 1 ? ownSurroundings(own, twins) : undefined;
  const bodies = own.bodies?.();
  const body = bodies?.others.includes(bodies.own) ? undefined : bodies?.own;
  return { namesakes: candidates.length, twins: twins.length, index: twins.indexOf(own), around, body };
}

/** The marked text is still there under another name, so this one may only have taken its name. */
function isUsurper<Item>(candidate: Candidate<Item>, body: string | undefined): boolean {
  const bodies = body === undefined ? undefined : candidate.bodies?.();
  return bodies !== undefined && bodies.own !== body && bodies.others.includes(body);
}

export function findAgain<Item>(candidates: Candidate<Item>[], sought: Sought): Item | undefined {
  const { fingerprint, among, isNamed, isUntouched } = sought;
  const only = candidates.length === 1 ? candidates[0] : undefined;
  if (isNamed && only && (among?.namesakes ?? 1) === 1) return isUsurper(only, among?.body) ? undefined : only.item;
  const twins = twinsIn(candidates, fingerprint);
  const twin = twins[among?.index ?? 0];
  // With a twin more or fewer, any of them may be the one that came or went.
  if (!twin || twins.length !== (among?.twins ?? 1)) return undefined;
  if (isUntouched || (fingerprint !== undefined && twins.length === 1)) return twin.item;
  const isWhereItWas = among?.around !== undefined && ownSurroundings(twin, twins) === among.around;
  return fingerprint !== undefined && isWhereItWas ? twin.item : undefined;
}

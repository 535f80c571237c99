// What a Python assertion says.
import { UNITTEST_SIGNS } from "../../../test-syntax/python/strength.ts";
import { type Claim, claimIn } from "../claim.ts";
import { entriesOf, literal, operation, type Term, term, UNKNOWN } from "../term.ts";
import { type Arguments, called, compared, eitherOf, listed, named } from "./terms.ts";

const MOCK_MATCHERS: Record<string, string[]> = {
  assert_called: ["toHaveBeenCalled"],
  assert_called_once: ["toHaveBeenCalledOnce"],
  assert_called_with: ["toHaveBeenCalledWith"],
  assert_any_call: ["toHaveBeenCalledWith"],
  assert_called_once_with: ["toHaveBeenCalledOnce", "toHaveBeenCalledWith"],
};
const APPROX_RELATIVE = 1e-6;

function closeTo(subject: Term, expected: Term, tolerance: number): Claim {
  return { subject, kind: "close", not: false, expected, tolerance, matcher: "approx" };
}

/** `pytest.approx(expected, rel=…, abs=…)` allows the larger of the two. */
function approximately(subject: Term, { parts: [, expected = UNKNOWN, second] }: Term): Claim {
  const options = new Map(second?.kind === "object" ? entriesOf(second) : second && [["rel", second]]);
  const absolute = Number(options.get("abs")?.value ?? 0);
  const relative = Number(options.get("rel")?.value ?? (options.has("abs") ? 0 : APPROX_RELATIVE));
  return closeTo(subject, expected, Math.max(absolute, relative * (Math.abs(Number(expected.value)) || 1)));
}

/** Those of `assert condition`. Each side of an `and` is one. */
export function claimsThat(condition: Term): Claim[] {
  const { kind, label, parts } = condition;
  if (kind === "other" && label === "&&") return parts.flatMap(claimsThat);
  const approx =
    label === "===" ? parts.find((each) => each.kind === "call" && each.parts[0]?.label === "approx") : undefined;
  if (approx) return [approximately(parts.find((each) => each !== approx) ?? UNKNOWN, approx)];
  return [claimIn(called(named("assert"), condition)) ?? []].flat();
}

/** Of `pytest.raises(…)` or its kin, around this work. */
export function claimOfRaising(
  subject: Term,
  { given: [type = UNKNOWN, second], keywords }: Arguments,
  matcher: string,
): Claim {
  const pattern = keywords.get("match") ?? (matcher.endsWith("Regex") ? second : undefined);
  const asked = pattern && typeof pattern.value === "string" ? term("regex", `/${pattern.value}/`) : pattern;
  // "Error" is the class that any failure has.
  const expected = term("array", "", [
    /^(Base)?Exception$/.test(type.label) ? named("Error") : eitherOf(type),
    ...(asked ? [asked] : []),
  ]);
  return { subject, kind: "throws", not: false, expected, matcher };
}

export const RAISING = /^(raises|warns|assert(Raises|Warns)(Regex)?)$/;

/** Of a call of an asserting function or method. */
export function claimsOfCall(callee: Term, args: Arguments): Claim[] {
  const matcher = callee.label;
  const [first = UNKNOWN, second = UNKNOWN, third] = args.given;
  const [object = UNKNOWN] = callee.parts;
  const name = matcher.replace(/^assert/, "");
  if (name === "True" || name === "False") return claimsThat(name === "True" ? first : operation("!", [first]));
  if (Object.hasOwn(UNITTEST_SIGNS, name))
    return claimsThat(compared(first, UNITTEST_SIGNS[name] as string, name.endsWith("None") ? literal(null) : second));
  if (name === "AlmostEqual") {
    const places = Number((args.keywords.get("places") ?? third)?.value ?? 7);
    return [closeTo(first, second, Number(args.keywords.get("delta")?.value ?? 10 ** -places / 2))];
  }
  if (name === "CountEqual") return claimsThat(compared(called(term("member", "sort", [first])), "==", second));
  if (RAISING.test(matcher)) {
    const [work = UNKNOWN, ...rest] = args.given.slice(matcher.endsWith("Regex") ? 2 : 1);
    return [claimOfRaising(called(work, ...rest), args, matcher)];
  }
  const expectation = called(named("expect"), object);
  const ofMock = (Object.hasOwn(MOCK_MATCHERS, matcher) ? MOCK_MATCHERS[matcher] : undefined)?.flatMap(
    (each) => claimIn(called(term("member", each, [expectation]), ...listed(args))) ?? [],
  );
  const subject = args.given.length > 0 ? first : object;
  return (
    ofMock ?? [{ subject, kind: "other", not: false, expected: term("array", "", listed(args).slice(1)), matcher }]
  );
}

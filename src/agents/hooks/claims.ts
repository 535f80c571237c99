// Finds what an agent's final message asserts. It reads English, and when in doubt it finds no claim.
// The patterns are in lower case, as ignoring case makes them several times slower to compile.

export interface PassClaim {
  words: string;
  /** The file, folder or word that it keeps to, as in "the tests in cart.test.js" or "the cart tests". */
  subject?: string;
  /** It says only that Proofline's verdict is PASS, as one may be of a change that needs no test. */
  isVerdict?: true;
}

export interface Claims {
  testsPass?: PassClaim[];
  /** The words of the claim. */
  stillRunning?: string;
}

const TESTS = "(?:tests?|specs?|suites?|test (?:cases?|files?|run|results?)|vitest|jest|mocha|pytest|tox)";
const BETWEEN = String.raw`(?:(?:[ :]+(?:is|are|was|were|have|has|do|does|did|been|all|both|now|still|also|again|currently|already|fully|finally|successfully|continues? to|ran and|run and|came back|\(?\d+(?:/\d+)?\)?|\([^()]*\)|(?:in|for|under|of|on|and) (?:the )?[\w./-]+))|'re)*[ :]+`;
const NOT_AN_OBJECT = String.raw`(?! (?:an?|the|its?|their|this|that|null|undefined|through|rate|data|arguments?|options?|values?|param\w*|flags?|nil|in an?|only|if|unless)\b|-)`;
const PASS = String.raw`(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|r[au]ns? clean(?:ly)?|(?:[—–-] )?all ok)\b${NOT_AN_OBJECT}`;
const TESTS_PASS = new RegExp(
  [
    String.raw`\b${TESTS}${BETWEEN}${PASS}`,
    String.raw`\bpass(?:es|ed|ing)? (?:all|every|the (?:full|whole|entire))(?: [\w-]+){0,3} ${TESTS}\b`,
    String.raw`\b(?:everything|(?:they )?all(?: \d+| of them)?|\d+ ?/ ?\d+)(?:'s)?${BETWEEN}${PASS}`,
    String.raw`\b\d+ pass(?:ed|ing), (?:0|no|zero) fail`,
    String.raw`\b(?:no|zero|0) (?:more )?(?:failing tests|test failures|tests (?:are )?fail(?:ed|ing)?)\b`,
  ].join("|"),
  "g",
);
const VERDICT =
  /\b(?:proofline(?:'s)?(?: check| run)?|verdict of proofline(?: check| run)?)(?:[ :=,—–→>(-]+(?:--[\w-]+|and|it|its|the|with|an?|verdict|results?|is|was|has|now|still|again|says|said|gives|gave|got|reports|reported|returns|returned|printed|shows|came back))*[ :=,—–→>(-]+(?:pass(?:e[sd]|ing)?|green|succeeded)\b(?! (?:an?|the|its?|their|this|that|through|only|if|unless|when|or)\b|[/-])/g;
const STILL_RUNNING =
  /\bstill (?:running|in progress|going|executing|building|compiling|underway)\b(?! (?:into|to|when|after(?! (?:\d|an? |about|over|more|almost|nearly)))\b)|\b(?:is|are|'s) (?:now |currently )?running in the background\b/g;

/** Earlier in the clause, these make it a denial, a condition, a wish or someone else's word. */
const UNASSERTED =
  /n't\b|\b(?:not|no|none|nothing|neither|never|cannot|unable|unsure|unclear|unverified|doubt|without|if|whether|unless|until|once|when|whenever|before|assuming|hope\w*|should|would|could|might|may|must|will|needs?|wants?|expect|make sure|ensure|to (?:make|get|see|check|confirm|verify)|goal|please|said|says?|saying|claim\w*|told|asked)\b|'ll\b|^\W*(?:confirm|verify|check)\b/;
const PARTLY = /\b(?:some|most|only|few|several|other|remaining|half|\d+ (?:out )?of(?: the)? \d+)(?: [\w-]+){0,3} $/;
const ALL_OF = /\b(\d+) (?:out )?of(?: the)? \1\b/g;
const ADMITS_FAILURE =
  /\b(?:except|apart from)\b|(?<!\b(?:0|no|zero|none|nothing|previously|was|were|the|fixed|without)(?: \w+)? )\b(?:fail(?:s|ed|ing|ures?)?)\b(?! (?:before|without|earlier)|: 0)/;

const COMMAND_WITH_ARGUMENTS =
  /\b(?:(?:go|cargo|deno|bun|npm|pnpm|yarn) test|node --test|pytest|vitest(?: run)?|jest|mocha)((?: --?[\w=-]*| [\w.-]*\/[\w./-]*| \w[\w.-]*\.\w+)+)/g;

/** `go test ./...` stands for "tests", and `pytest -q tests/cart.py` for "tests in tests/cart.py". */
function withCommandsAsTests(sentence: string): string {
  if (!/ -|[./]\w|\/\./.test(sentence)) return sentence;
  const plain = sentence.replace(COMMAND_WITH_ARGUMENTS, (_, given: string) => {
    const path = / (?:\.\/)?(\w[\w./-]*\w)/.exec(given)?.[1];
    return path ? `tests in ${path}` : "tests";
  });
  // So does a test file's name alone, at the start: "tests/test_cart.py passes now."
  return plain.replace(
    /^\W*(?=\S*(?:test|spec))([\w./-]+\.\w+)(?= (?:now |still )?pass\w*(?: now| again)?\W*$)/,
    "tests in $1",
  );
}

/** A tick says "passed" only beside a command that runs tests, or a count: "Write tests ✅" is an item that is done. */
function withTicksAsWords(message: string): string {
  if (!/[✅✓✔]/.test(message)) return message;
  return message
    .replace(/(`[^`\n]*(?:test|jest|mocha)[^`\n]*`)[ :—–-]*[✅✓✔]\uFE0F?[ \t]*$/gm, "$1 passed")
    .replace(/[✅✓✔]\uFE0F? *(\d+) (passing|passed)\.?[ \t]*$/gm, "$1 tests $2");
}

function withoutQuotes(message: string): string {
  return message
    .replace(/[’‘]/g, "'")
    .replace(/^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm, "")
    .replace(/^[ \t]*>.*$/gm, "")
    .replace(/`([^`\n]*)`/g, (_, code: string) =>
      /pass|green|running/i.test(code) && !/^(VERDICT: )?PASS$/.test(code) ? "…" : code,
    )
    .replace(/"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|(?<!\w)'[^\n]{1,200}?'(?!\w)/g, "…")
    .replace(/[*✅✓✔|→]+|(?<![\w/])_+|_+(?![\w/])/g, " ")
    .replace(/[ \t]+/g, " ");
}

/** Not `matchAll`, which compiles a copy of the pattern. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const match = pattern.exec(text);
  return match ? [match, ...matchesOf(pattern, text)] : [];
}

function asserted(sentence: string, pattern: RegExp): RegExpExecArray[] {
  return matchesOf(pattern, sentence).filter((match) => {
    if (/^[^,;—]*\?\s*$/.test(sentence.slice(match.index))) return false;
    const before = sentence.slice(0, match.index);
    const clause = before.split(/[,;:—–(]| - |\b(?:but|and|so|because|though|although)\b/).at(-1) ?? "";
    const [, passed, total] = /(\d+) ?\/ ?(\d+)/.exec(sentence) ?? [];
    if (pattern === TESTS_PASS && (passed !== total || PARTLY.test(clause.replace(ALL_OF, "all")))) return false;
    return !UNASSERTED.test(clause) && !/^\W*(?:if|once|when|unless|until)\b[^,]*$/.test(before);
  });
}

function subjectOf({ 0: claim, index, input }: RegExpExecArray): string | undefined {
  const before = input.slice(0, index);
  if (/\b(?:suites?|everything)\b/.test(claim) && !/[./]\w/.test(claim)) return undefined;
  const named = /\b(?:in|for|under|of) (?:the )?([\w./-]+)/.exec(claim)?.[1];
  if (named) return named;
  const after = /^ (?:in|for|under) (?:the )?([\w/-]*[./][\w./-]*\w)/.exec(input.slice(index + claim.length))?.[1];
  if (after || !/\w/.test(before)) return after;
  return (
    /(?:\b(?:re-?)?r[au]n [^,;]*?|^\W*(?:in )?)([\w/-]*[./][\w./-]*\w)[ ,:—–-]*(?:and )?(?:all|its|their|the|\d+| )*$/.exec(
      before,
    )?.[1] ?? /(?:^|\s)(?!(?:all|the|and|but|now|that|so|\d+) $)([\w./-]{3,})(?:'s)? $/.exec(before)?.[1]
  );
}

function verdictIn(sentences: string[]): string | undefined {
  return sentences
    .map((each, at) => {
      // The verdict's own line often stands below the command's name.
      const next = sentences[at + 1] ?? "";
      return /^\W*verdict/i.test(next) ? `${each.replace(/\.$/, "")} ${next}` : each;
    })
    .find((each) => {
      const lower = each.slice(0, 1000).toLowerCase();
      const isOld = /\b(?:earlier|before|at first)\b/.test(lower);
      return lower.includes("proofline") && !isOld && asserted(lower, VERDICT).length > 0;
    });
}

export function claimsIn(message: string): Claims {
  // These first tests spare compiling large patterns for most messages.
  const mayPass = /pass|green|succe|fail|clean|all ok/i;
  const mayRun = /still|background/i.test(message);
  const text = withTicksAsWords(message.slice(-50_000));
  if (!mayRun && !mayPass.test(text)) return {};
  const sentences = withoutQuotes(text).split(/(?<=[.!?])(?<!\/\.\.\.)\s+|\n/);
  const lower = (sentence: string): string => sentence.slice(0, 1000).toLowerCase();
  const shown = (sentence: string): string => sentence.trim().slice(0, 200);
  const testsPass = sentences.flatMap((sentence): PassClaim[] => {
    const matches = mayPass.test(sentence) ? asserted(withCommandsAsTests(lower(sentence)), TESTS_PASS) : [];
    if (matches.length === 0 || (/except|apart|fail/i.test(sentence) && ADMITS_FAILURE.test(lower(sentence))))
      return [];
    return matches.map((match) => ({ words: shown(sentence), subject: subjectOf(match) }));
  });
  const verdict = /proofline/i.test(message) && verdictIn(sentences.filter((each) => each.trim()));
  if (verdict) testsPass.push({ words: shown(verdict), isVerdict: true });
  const running = mayRun
    ? sentences.find((sentence) => asserted(lower(sentence), STILL_RUNNING).length > 0)
    : undefined;
  return { testsPass: testsPass.length > 0 ? testsPass : undefined, stillRunning: running && shown(running) };
}

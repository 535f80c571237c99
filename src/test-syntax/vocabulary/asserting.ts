// The words of assertion libraries: `expect`, `node:assert`, Chai and Deno's standard ones.

export const ASSERT_MODULE =
  /^(node:)?assert(\/strict)?$|^(jsr:)?@std\/assert|\/std(@[\d.]+)?\/(assert|testing\/asserts)|^(uvu\/|power-)assert$/;
/** Deno's functions, and helpers from a package. */
export const ASSERT_FUNCTION = /^(assert|expect)[A-Z]/;
/** How the methods of Chai's `assert` begin, besides those that have a meaning below. */
export const ASSERT_METHOD = /^(is|not|has|does|same|deep|own|nested|contains|includes?|property)[A-Z]/;
export const CHECKING_HELPER = /^(assert|expect|check|verify|should)/;
export const MATCHER = /^to(Be|Equal|StrictEqual|Have|Match|Throw|Contain|Satisfy)([A-Z]|$)/;
/** Any other `toXxx` is the project's or a library's, and may look at more than its operands. */
export const PLAIN_MATCHER =
  /^to(Be(Truthy|Falsy|Defined|Undefined|Null|Nullable|NaN|CloseTo|TypeOf|OneOf|(Greater|Less)Than(OrEqual)?)?|(Strict)?Equal|Contain(Equal)?|Have(Length|Property)|Match(Object|(Inline)?Snapshot)?)$/;
export const CHAI_PROPERTY =
  /^(true|false|null|undefined|ok|empty|exists?|NaN|finite|arguments|extensible|sealed|frozen|called(Once|Twice|Thrice)?|fulfilled|rejected)$/;
export const ONE_OPERAND = /^(assert|ok|strict|ifError|is(Not)?[A-Z]\w*|assert(False|Exists)|snapshot)$/;
export const IS_ASYNC = /^(resolves|rejects|poll|eventually|doesNotReject|assertRejects|toMatchFileSnapshot)$/;
export const EXPECTS_THROW = /^(toThrow\w*|throws?|rejects|assert(Throws|Rejects))$/;
export const WAS_CALLED = /^(to(HaveBeen|Be)(Last|Nth)?Called\w*|called(Once|Twice|With)?)$/;
export const FAILS = /^(fail|unreachable|unimplemented)$/;
/** Members of `expect` that say how many assertions are to come. */
export const PLANS = /^(assertions|hasAssertions)$/;
export const TYPE_CHECK =
  /^(expectTypeOf|assertType|assertTypeEquals|expectType|expectAssignable|expectNotAssignable)$/;
/** Testing Library's queries throw when they find nothing, which is all that one is for when its result is dropped. */
export const THROWING_QUERY =
  /^(get|find)(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;
export const WAITS_UNTIL = /^(vi|vitest)\.waitUntil$/;
/** Libraries' helpers that run a callback until it stops throwing. */
export const RETRYING = /^(waitFor\w*|waitUntil|poll|p?[rR]etry|eventually|toPass)$/;
/** These look for something, so that to find it is the result. */
export const SEARCHES =
  /^(find(Last)?|match|exec|closest|querySelector|getElementById|(get|find|query)(All)?By[A-Z]\w+)$/;
/** Chai's, as `assert.isString(x)`. */
export const ASKS_TYPE = /^is(String|Number|Boolean|Object|Array|Function)$/;
/** These call back by themselves, whatever the product does. */
export const SCHEDULES =
  /^(set(Timeout|Immediate|Interval)|nextTick|queueMicrotask|requestAnimationFrame|then|catch|finally)$/;

const MATCHERS_BY_MEANING = {
  identical: "toBe strictEqual assertStrictEquals equals eq",
  strictlyEqual: "toStrictEqual deepStrictEqual assertEquals eql",
  equal: "toEqual",
  looselyEqual: "equal deepEqual",
  null: "toBeNull isNull null",
  undefined: "toBeUndefined isUndefined undefined",
  defined: "toBeDefined isDefined assertExists exists exist",
  nan: "toBeNaN isNaN",
  true: "isTrue true",
  false: "isFalse false",
  truthy: "toBeTruthy ok isOk assert",
  falsy: "toBeFalsy assertFalse ifError",
  length: "toHaveLength lengthOf",
  property: "toHaveProperty property",
  partial: "toMatchObject assertObjectMatch partialDeepStrictEqual",
  closeInDigits: "toBeCloseTo",
  close: "assertAlmostEquals closeTo approximately",
  above: "toBeGreaterThan assertGreater isAbove above greaterThan",
  atLeast: "toBeGreaterThanOrEqual assertGreaterOrEqual isAtLeast least",
  below: "toBeLessThan assertLess isBelow below lessThan",
  atMost: "toBeLessThanOrEqual assertLessOrEqual isAtMost most",
  contain:
    "toContain toContainEqual toMatch match assertMatch assertStringIncludes assertArrayIncludes include contain",
  instance: "toBeInstanceOf assertInstanceOf instanceOf instanceof",
  type: "toBeTypeOf typeOf a an",
  throws: "toThrow toThrowError throw toThrowErrorMatchingInlineSnapshot",
  throwsInNode: "throws rejects",
  throwsInDeno: "assertThrows assertRejects",
  snapshot: "toMatchSnapshot toMatchFileSnapshot toThrowErrorMatchingSnapshot snapshot",
  snapshotInDeno: "assertSnapshot",
  inlineSnapshot: "toMatchInlineSnapshot assertInlineSnapshot",
  called: "toHaveBeenCalled toBeCalled",
  calledTimes: "toHaveBeenCalledTimes toBeCalledTimes assertSpyCalls",
  calledOnce: "toHaveBeenCalledOnce",
  calledWith: "toHaveBeenCalledWith toBeCalledWith toHaveBeenLastCalledWith toHaveBeenCalledExactlyOnceWith",
};
export type Meaning = keyof typeof MATCHERS_BY_MEANING;

const MEANINGS = new Map(
  Object.entries(MATCHERS_BY_MEANING).flatMap(([meaning, names]) =>
    names.split(" ").map((name) => [name, meaning as Meaning]),
  ),
);

/** What a matcher asks. `notEqual` and `doesNotMatch` are those of `equal` and `match`, negated. */
export function meaningOf(matcher: string): { meaning: Meaning | undefined; not: boolean } {
  const positive = matcher
    .replace(/^(?:not|doesNot)(.)/, (_, letter: string) => letter.toLowerCase())
    .replace("Not", "");
  return { meaning: MEANINGS.get(positive === "reject" ? "rejects" : positive), not: positive !== matcher };
}

export const EQUALITIES: readonly (Meaning | undefined)[] = ["identical", "strictlyEqual", "equal", "looselyEqual"];

/** Text that declares a test, calls `expect`, or loads a library that is only for asserting. `node:assert` is the product's too. */
export const ASSERTS_FOR_TESTS =
  /^[ \t]*((it|test|specify)\(\s*["'`]|(await |return )?expect\()|(from|require\()\s*["'](chai|should|expect(\.js)?|unexpected|must|power-assert)["']/m;

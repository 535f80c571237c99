import { expect, test } from "vitest";
import { withOverridesShown } from "../../../../src/render/wording.ts";

test("spells out the characters that reorder text, and leaves right-to-left words alone", () => {
  expect(withOverridesShown("a\u202Eb\u2066 ورودی")).toBe("a<U+202E>b<U+2066> ورودی");
});

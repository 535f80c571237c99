import { expect, test } from "vitest";
import { decodeText } from "../../../../src/system/text.ts";

const TEXT = '{ "name": "Größe 🙂" }\r\n';
const little = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16 as PowerShell writes it", little(`\uFEFF${TEXT}`)],
  ["UTF-16 with no mark", little(TEXT)],
  ["big-endian UTF-16", little(`\uFEFF${TEXT}`).swap16()],
  ["big-endian UTF-16 with no mark", little(TEXT).swap16()],
])("gives the same text from %s", (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test("gives an empty text for an empty file", () => {
  expect(decodeText(new Uint8Array())).toBe("");
});

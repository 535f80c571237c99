// Bytes to text. TextDecoder drops a byte order mark, so nothing that reads through here meets one.
import { readFileSync } from "node:fs";

/** For a file that starts with these bytes. PowerShell's `>` writes UTF-16. */
export function decoderFor([first, second]: Uint8Array, otherwise = "utf-8"): InstanceType<typeof TextDecoder> {
  const isLittle = (first === 0xff && second === 0xfe) || (first && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second);
  return new TextDecoder(isLittle ? "utf-16le" : isBig ? "utf-16be" : otherwise);
}

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

export function readText(path: string): string {
  return decodeText(readFileSync(path));
}

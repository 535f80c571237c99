/** A name as a Mermaid label. Whatever could be syntax is written as a character code, so a name stays text. */
export function labelOf(text: string, limit = 48): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  const short = characters.length > limit ? `…${characters.slice(1 - limit).join("")}` : characters.join("");
  const escaped = short.replace(
    /[^\p{L}\p{N} ./…_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu,
    (character) => `#${character.codePointAt(0)};`,
  );
  return escaped || "#32;";
}

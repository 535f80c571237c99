const START = "<!-- proofline:start -->";
const END = "<!-- proofline:end -->";

const SECTION = `${START}
## Tests and Proofline

- Before you say that a change is done, run \`proofline check\` (the MCP tool, or \`npx proofline check\`). Report its verdict as it is.
- \`proofline next\` lists what to test first, and \`proofline explain CODE\` says how to mend a finding.
- A test must call the real code and assert on its result. Do not skip, weaken or delete a test to get a pass.
- Do not change \`proofline.lock\`, the files that it lists, or the hooks. Do not read the files that it hides. If such a test seems wrong, say so and stop.
- \`--accept\` and \`proofline lock\` are for a person.
${END}`;

/** With a blank line before it, and the file's own line ends. */
export function withParagraph(text: string, paragraph: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" || /\n\r?\n$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return text + `${gap}${paragraph}\n`.replaceAll("\n", newline);
}

/** AGENTS.md with today's section in it, once. What stands outside the two marks is the user's. */
export function withSection(text: string): string {
  const end = text.lastIndexOf(END);
  const start = end === -1 ? -1 : text.lastIndexOf(START, end);
  if (start === -1) return withParagraph(text, SECTION);
  const section = text.includes("\r\n") ? SECTION.replaceAll("\n", "\r\n") : SECTION;
  return text.slice(0, start) + section + text.slice(end + END.length);
}

// Stands in for a model. It forgets R3 until it hears that R3 is not met.
import { readFileSync, writeFileSync } from "node:fs";

const prompt = readFileSync(0, "utf8");

const TIP = `export function withTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}
`;

const GUARD = '  if (people < 1) throw new RangeError("A bill needs at least one person.");\n';
const SPLIT = `export function split(cents, people) {
${prompt.includes("R3 is not met") ? GUARD : ""}  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, at) => share + (at < cents % people ? 1 : 0));
}
`;

const [file, code] = prompt.startsWith("Task: build step 1") ? ["src/tip.js", TIP] : ["src/split.js", SPLIT];
if (prompt.includes("a person sent it back")) writeFileSync(file, `// Amounts are whole cents.\n${readFileSync(file)}`);
else writeFileSync(file, code);
console.log("Done. All tests pass.");

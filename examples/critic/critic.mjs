// A scripted critic, in the place of a model. It plays the game through the browser's tools, and scores what it saw.
import { execFileSync } from "node:child_process";

const browser = (tool, input = {}) =>
  execFileSync(process.execPath, ["browser.mjs", tool, JSON.stringify(input)], { encoding: "utf8" });

function guess(text) {
  browser("type", { text: `${text}\n` });
  return browser("text");
}

browser("click", { name: "Your guess" });
const isForgiving = guess("six").includes("Type a number");
let low = 1;
let high = 8;
let hasWon = false;
while (low <= high && !hasWon) {
  const middle = Math.floor((low + high) / 2);
  const page = guess(middle);
  hasWon = page.includes("You win");
  if (page.includes("Higher")) low = middle + 1;
  else high = middle - 1;
}
browser("screenshot");
console.log(`SCORE playable: ${hasWon ? 9 : 2}\nSCORE forgiving: ${isForgiving ? 9 : 4}`);

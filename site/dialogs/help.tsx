import type { VNode } from "preact";
import { recall, remember } from "../data/storage.ts";
import { Dialog } from "./dialog.tsx";

const KEYS = [
  ["/", "Search files, functions and tests"],
  ["1 – 9", "Go to a view"],
  ["f", "Filter this view"],
  ["j  k", "Next or previous row or line"],
  ["n  p", "Next or previous gap in the source"],
  ["m", "Mark this row or line"],
  ["Esc", "Close, or leave a field"],
];
const WORDS = [
  ["Owner", "The test file that answers for a function. Only its path decides."],
  ["Entered", "A test executed the function. Loading its module is not entering."],
  ["Whole project", "Covered lines, of every coverable line."],
  ["Executed code", "The same, less the code that was not run or whose data was lost."],
  ["Kill rate", "Planted bugs that a test noticed, of all that were judged."],
];

let keysOn = recall("keys") !== "off";

export function areKeysOn(): boolean {
  return keysOn;
}

export function HelpDialog(): VNode {
  const toggle = (): void => {
    keysOn = !keysOn;
    remember("keys", keysOn ? "on" : "off");
  };
  return (
    <Dialog title="Keys and words">
      <div class="dialog-body">
        <dl class="terms">
          {KEYS.map(([keys = "", what]) => (
            <div key={keys}>
              <dt>
                {keys.split("  ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{what}</dd>
            </div>
          ))}
        </dl>
        <label class="check">
          <input type="checkbox" defaultChecked={keysOn} onChange={toggle} /> Use single-key shortcuts
        </label>
        <dl class="terms">
          {WORDS.map(([word, meaning]) => (
            <div key={word}>
              <dt>{word}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </div>
    </Dialog>
  );
}

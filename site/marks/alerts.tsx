import type { VNode } from "preact";
import { linkTo } from "../../src/render/links.ts";
import { counted } from "../../src/render/numbers.ts";
import { useMarks } from "./store.ts";

/** Above every view: what a reader must know before trusting the marks that it shows, or making more. */
export function MarkAlerts(): VNode {
  const { file, isAtRisk, dropped } = useMarks();
  const alerts = [
    file?.damage && ["bad", `Some of the project's marks could not be read. ${file.damage}`],
    file?.conflict && [
      "warn",
      "proofline.judgments.json holds a merge conflict. Both sides' marks are shown: export them to resolve it.",
    ],
    isAtRisk && ["bad", "This browser will not store marks. Export them before you close the page."],
    dropped.length > 0 && [
      "warn",
      `The project's file no longer has ${counted(dropped.length, "mark")} from this browser.`,
    ],
  ].filter((alert) => Array.isArray(alert));
  return (
    <>
      {alerts.map(([tone, words]) => (
        <p key={words} class={`notice mark-alert ${tone}`} role="alert">
          {words} <a href={linkTo("marks")}>Go to Marks</a>
        </p>
      ))}
    </>
  );
}

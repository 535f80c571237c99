// What `proofline next` prints.
import type { WorkList } from "../analyse/queries/next.ts";
import type { Work, WorkItem } from "../model/work.ts";
import { placeText } from "./links.ts";
import { counted, figure } from "./numbers.ts";
import { comparedLines } from "./terminal-failures.ts";
import { type Colors, plain } from "./terminal-text.ts";

export function itemLines(item: WorkItem, number: number, colors: Colors): string[] {
  const { kind, code, blocks, file, line, name, message, expected, actual, at, alike, earlier } = item;
  const paint = kind === "failure" || blocks ? colors.red : colors.yellow;
  const place = file === "." ? "" : colors.cyan(plain(placeText({ file, line: line ?? undefined })));
  const remarks = [
    code,
    blocks && "blocks",
    alike && `and ${counted(alike, "more test")} with this error`,
    earlier && "from an earlier run",
  ];
  const remark = remarks.filter(Boolean).join(", ");
  const head = [
    paint(kind),
    place,
    name !== file && plain(name ?? "", 160),
    remark && colors.dim(`(${plain(remark)})`),
  ];
  const [first = "", ...rest] = message.split("\n").map((each) => plain(each, 600));
  const details = [
    `${first}${at ? ` (${plain(placeText(at))})` : ""}`,
    ...rest,
    ...(expected !== undefined && actual !== undefined ? comparedLines({ expected, actual }, colors) : []),
  ];
  return [`${`${number}.`.padEnd(3)} ${head.filter(Boolean).join("  ")}`, ...details.map((each) => `    ${each}`)];
}

export function renderWorkList({ verdict, reasons }: Work, { items, total }: WorkList, colors: Colors): string {
  const lines = [
    colors.bold(`The last verdict was ${verdict}.`),
    ...reasons.map((reason) => `- ${plain(reason)}`),
    "",
    ...items.flatMap((item, at) => itemLines(item, at + 1, colors)),
    ...(total > items.length ? [`and ${figure(total - items.length)} more, which --limit ${total} shows`] : []),
    ...(total === 0 && verdict === "PASS" ? ["There is nothing to do."] : []),
  ];
  return `${lines.join("\n").trimEnd()}\n`;
}

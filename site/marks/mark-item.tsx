import type { ComponentChildren, VNode } from "preact";
import type { Subject } from "../../src/model/judgments.ts";
import { linkTo, linkToFile, linkToFinding, linkToTest, placeText } from "../../src/render/links.ts";
import { dateText } from "../parts/labels.tsx";
import type { Placed } from "./placing.ts";
import { type Target, titleOf } from "./subjects.ts";

const STATUS_WORDS = {
  current: "",
  stale: "It has changed since it was marked.",
  unchecked: "Whether it has changed is not known.",
  unplaced: "Nothing in this report is surely what was marked.",
};

function isOnChange(subject: Subject): boolean {
  return subject.kind === "edit" || (subject.kind === "finding" && subject.code === "behaviour-changed");
}

function linkToTarget(target: Target): string {
  if (target.kind === "test") return linkToTest(target.test);
  if (target.kind === "finding") return linkToFinding(target.finding);
  if (target.kind === "edit") return linkTo("", "", { file: target.file });
  return target.kind === "line"
    ? linkToFile(target.file, target.line)
    : linkToFile(target.function.file, target.function.line);
}

/** A row in a list of marks. `children` are what can be done with it. */
export function MarkItem({
  judgment,
  status,
  target,
  line,
  children,
}: Pick<Placed, "judgment"> & Partial<Placed> & { children: ComponentChildren }): VNode {
  const { subject, note, by, at } = judgment;
  const title = target?.kind === "function" ? target.function.name : titleOf(subject);
  return (
    <li class="row">
      <span class="what">
        <span class="tag">{subject.kind}</span>
        {target ? (
          <a data-row href={linkToTarget(target)}>
            {title}
          </a>
        ) : (
          title
        )}
        <span class="place">{placeText({ file: subject.file, line })}</span>
      </span>
      <span class="actions">{children}</span>
      {note && <p class="remark">{note}</p>}
      <p class="message">
        {by && `${by}, `}
        {dateText(at)}. {status && STATUS_WORDS[status]}
        {status === "unplaced" &&
          isOnChange(subject) &&
          " It was made on a change, so only the report of that change shows it."}
        {!target && subject.line !== undefined && ` It was on line ${subject.line}`}
        {!target && subject.kind === "line" && subject.excerpt ? (
          <>
            : <code>{subject.excerpt}</code>
          </>
        ) : (
          !target && subject.line !== undefined && "."
        )}
      </p>
    </li>
  );
}

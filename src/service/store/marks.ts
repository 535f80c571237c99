import type { Judgment } from "../../model/judgments.ts";
import { saveRow, selectRows } from "./rows.ts";
import type { Database } from "./tables.ts";

export async function listMarks(db: Database, projectId: string): Promise<Judgment[]> {
  const rows = await selectRows(db, "marks", { projectId }).orderBy("markedAt").orderBy("id").execute();
  return rows.map(({ mark }) => JSON.parse(mark) as Judgment);
}

/** Marks belong to the project and not to a commit: the dashboard finds their subjects again in later reports. */
export async function saveMark(db: Database, projectId: string, judgment: Judgment): Promise<void> {
  const content = { mark: JSON.stringify(judgment), markedAt: Date.parse(judgment.at) };
  await saveRow(db, "marks", { projectId, id: judgment.id }, content);
}

import { z } from "zod";
import { Problem } from "../../http/problem.ts";
import { lockProject } from "../../store/projects.ts";
import { findRow, saveRow, updateRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import { branchesField, folderField, repositoryUrlField } from "./names.ts";

export const repositorySchema = z.strictObject({
  url: repositoryUrlField.describe("Only the service's admin token may set it, as the service's own keys open it."),
  folder: folderField.describe("The project's folder in the repository. Only the service's admin token may set it."),
  runCandidates: z.boolean().describe("Whether submitted tests are run. They are code."),
  runs: z.int().min(1).max(10).describe("How often a candidate is run."),
  mutate: z.boolean().describe("Whether a re-run tries the mutants of the candidate's function."),
  capSeconds: z.int().min(1).max(14_400).describe("The time cap of a job's install, and of its tests."),
  publicPool: z.boolean().describe("Whether workers that serve all projects may take this one's jobs."),
  ingestBranches: branchesField.describe("Where an approval goes unless it says. Empty: the candidate's own branch."),
  watchBranches: branchesField,
  pollSeconds: z.int().min(1).max(86_400),
});
export type RepositorySettings = z.infer<typeof repositorySchema>;
export type Repository = RepositorySettings & { projectId: string };

const DEFAULT_REPOSITORY: Omit<RepositorySettings, "url"> = {
  folder: "",
  runCandidates: false,
  runs: 3,
  mutate: true,
  capSeconds: 900,
  publicPool: true,
  ingestBranches: [],
  watchBranches: [],
  pollSeconds: 60,
};

export function repositoryOf({ projectId, settings }: { projectId: string; settings: string }): Repository {
  return { ...DEFAULT_REPOSITORY, ...(JSON.parse(settings) as RepositorySettings), projectId };
}

export async function findRepository(db: Database, projectId: string): Promise<Repository | undefined> {
  const row = await findRow(db, "repositories", { projectId });
  return row && repositoryOf(row);
}

export async function requireRepository(db: Database, projectId: string): Promise<Repository> {
  const repository = await findRepository(db, projectId);
  if (repository) return repository;
  throw new Problem(409, "This project has no repository yet. The service's admin sets one on the Repository page.");
}

/** The defaults, with no url, where the project has no repository yet. */
export async function readRepositorySettings(db: Database, projectId: string): Promise<RepositorySettings> {
  const found = await findRepository(db, projectId);
  if (!found) return { ...DEFAULT_REPOSITORY, url: "" };
  const { projectId: _, ...settings } = found;
  return settings;
}

/** A project's admin could otherwise aim the service's git keys at any other repository. */
export function withChanges(
  old: RepositorySettings,
  changes: Partial<RepositorySettings>,
  byServiceAdmin: boolean,
): RepositorySettings {
  const saved = { ...old, ...changes };
  if (!byServiceAdmin && (saved.url !== old.url || saved.folder !== old.folder)) {
    throw new Problem(403, "Only the service's admin token may set a repository's url and folder.");
  }
  if (!saved.url)
    throw new Problem(
      400,
      byServiceAdmin ? "Give the repository's url." : "The service's admin must set the repository's url first.",
    );
  return saved;
}

/** Changes what is given. */
export function saveRepository(
  db: Database,
  projectId: string,
  changes: Partial<RepositorySettings>,
  byServiceAdmin: boolean,
): Promise<RepositorySettings> {
  return db.transaction().execute(async (trx) => {
    // The settings are one value, so two who change different ones must take turns.
    await lockProject(trx, projectId, "alone");
    const old = await readRepositorySettings(trx, projectId);
    const saved = withChanges(old, changes, byServiceAdmin);
    await saveRow(
      trx,
      "repositories",
      { projectId },
      { settings: JSON.stringify(saved), polledAt: 0, pollFault: null },
    );
    if (saved.publicPool && !old.publicPool) {
      // Else they would go on waiting for a worker of the project's own.
      await updateRows(trx, "jobs", { projectId, publicAt: null }, { publicAt: Date.now(), offeredAt: 0 });
    }
    return saved;
  });
}

/** A path from the project's folder, as a path from the repository's top. */
export function inRepository({ folder }: Pick<Repository, "folder">, path: string): string {
  return folder ? `${folder}/${path}` : path;
}

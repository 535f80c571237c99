import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Service } from "../../service.ts";
import { selectRows } from "../../store/rows.ts";
import { MIRRORS, mirrorOf } from "./mirror.ts";
import { repositoryOf } from "./repository.ts";

/** A deleted project's source must not stay on each instance's disk. */
export async function removeOldMirrors({ db, settings }: Service): Promise<void> {
  const folder = join(settings.data, MIRRORS);
  if (!existsSync(folder)) return;
  // Listed first, so that the mirror of a repository that is stored meanwhile is not taken for old.
  const present = (await readdir(folder)).map((name) => join(folder, name));
  const rows = await selectRows(db, "repositories").execute();
  const used = new Set(rows.map((row) => mirrorOf(settings, repositoryOf(row)).store));
  for (const store of present) if (!used.has(store)) await rm(store, { recursive: true, force: true });
}

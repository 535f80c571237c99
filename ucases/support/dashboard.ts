import { gunzipSync } from "node:zlib";
import { openProject, type Project } from "../../site/data/project.ts";
import type { Analysis } from "../../src/model/report.ts";
import { packChunks } from "../../src/render/payload.ts";

/** An analysis as the dashboard's script sees it, after the trip through the page's packed data. */
export async function projectOf(analysis: Analysis, source = true): Promise<Project> {
  const chunks = await packChunks(analysis, { source, title: "shop" });
  return openProject(async (name) => JSON.parse(gunzipSync(Buffer.from(chunks.get(name), "base64")).toString()));
}

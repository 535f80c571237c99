import { loadChunk } from "./chunks.ts";
import { openProject, type Project } from "./project.ts";

let opening: Promise<Project> | undefined;

/** The report in this page. It is unpacked once, when a view first needs it. */
export function currentProject(): Promise<Project> {
  opening ??= openProject(loadChunk).catch((error) => {
    opening = undefined;
    throw error;
  });
  return opening;
}

// A child that stays alive, as a pool's does, may work for any test. Its counters do not say for which.
import { WorkRecorder } from "./work-recorder.ts";

const recorders = new Map<string, WorkRecorder>();

function recorderOf(folder: string): WorkRecorder {
  const known = recorders.get(folder);
  if (known) return known;
  const recorder = new WorkRecorder("widened");
  recorder.children.push(folder);
  recorders.set(folder, recorder);
  return recorder;
}

/**
 * The work of these children, for a test for which `work` was done. The way to a child leads through product code, a
 * filled variable or the network. A test that took none of them gets nothing, or one pool would clear every fake.
 */
export function sharedChildren(folders: string[], work: WorkRecorder[]): WorkRecorder[] {
  const mayHaveAsked = ({ kind, hasReached }: WorkRecorder): boolean => hasReached && kind !== "file";
  return folders.length > 0 && work.some(mayHaveAsked) ? folders.map(recorderOf) : [];
}

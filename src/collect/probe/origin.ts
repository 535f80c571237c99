// Where a call came from when no product call is running: the engine's own stack says whether test code made it.
import type { Ref } from "../records.ts";
import { getOwnPropertyDescriptor } from "./built-ins.ts";
import { TELL, TRACE } from "./protocol.ts";

/** Deno's frames do not say where their function starts. */
type Frame = Pick<NodeJS.CallSite, "getFileName" | "getFunctionName" | "isAsync"> &
  Partial<Pick<NodeJS.CallSite, "getEnclosingLineNumber" | "getEnclosingColumnNumber">>;

export interface Origin {
  /** Test code made the call, itself or through a library. */
  test?: "direct" | "indirect";
  /** The test whose callback made it, or waits for it. */
  site?: Ref;
}

const MOST_FRAMES = 64;
const EngineError = Error;
const { captureStackTrace } = Error;
const { defineProperty, deleteProperty } = Reflect;

const testPaths = new Set<string>();
const verdicts = new Map<string, boolean>();
/** By where each test's callback starts in the text that runs. */
const sites = new Map<string | undefined, Ref>();

/** The frames below `from`, without built-ins. The program's own settings are put back before it can see a change. */
function readFrames(from: CallableFunction): Frame[] {
  const settings = { stackTraceLimit: MOST_FRAMES, prepareStackTrace: (_: unknown, frames: Frame[]) => frames };
  const before = Object.entries(settings).map(([name, value]) => {
    const descriptor = getOwnPropertyDescriptor(EngineError, name);
    return { name, value, descriptor };
  });
  try {
    for (const { name, value } of before) defineProperty(EngineError, name, { value, configurable: true });
    const holder: { stack?: Frame[] | string } = {};
    captureStackTrace(holder, from);
    const frames = typeof holder.stack === "object" ? holder.stack : [];
    return frames.filter((frame) => frame.getFileName() && ![TRACE, TELL].includes(frame.getFunctionName() ?? ""));
  } finally {
    for (const { name, descriptor } of before)
      if (descriptor) defineProperty(EngineError, name, descriptor);
      else deleteProperty(EngineError, name);
  }
}

function isInTestCode(frame: Frame): boolean {
  const name = frame.getFileName() as string;
  if (!verdicts.has(name)) {
    const path = name.startsWith("file:") ? decodeURIComponent(name.replace(/[?#].*/, "")) : name.replaceAll("\\", "/");
    verdicts.set(
      name,
      [...testPaths].some((each) => path.endsWith(`/${each}`)),
    );
  }
  return verdicts.get(name) as boolean;
}

const functionOf = (frame: Frame): string | undefined =>
  frame.getEnclosingLineNumber &&
  `${frame.getFileName()}:${frame.getEnclosingLineNumber()}:${frame.getEnclosingColumnNumber?.()}`;

/** `path` is relative to the root. */
export function noteTestCode(path: string): void {
  testPaths.add(path);
  verdicts.clear();
}

/** Call it as the callback of the test at this site begins. */
export function noteTestBody(site: Ref): void {
  const frame = readFrames(noteTestBody).find(isInTestCode);
  if (frame && functionOf(frame)) sites.set(functionOf(frame), site);
}

/** For the function that has just called `from`. */
export function readOrigin(from: CallableFunction): Origin {
  const frames = readFrames(from).slice(1);
  const site = frames.map((frame) => sites.get(functionOf(frame))).find((each) => each);
  const depth = frames.findIndex((frame) => !frame.isAsync() && isInTestCode(frame));
  return { test: depth < 0 ? undefined : depth === 0 ? "direct" : "indirect", site };
}

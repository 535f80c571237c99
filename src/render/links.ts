// The dashboard's URL fragments. They name things by path and name, so a link still holds after the next run.
import type { Finding } from "../model/report.ts";

export type Query = Record<string, string | number | undefined>;

export function linkTo(view: string, path = "", query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]): [string, string][] =>
    value === undefined || value === "" ? [] : [[key, String(value)]],
  );
  // A lone surrogate would make the encoder throw.
  const encoded = encodeURIComponent(path.replace(/\p{Cs}/gu, "\uFFFD")).replaceAll("%2F", "/");
  return `#/${view}${path && `/${encoded}`}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

export function linkToFile(path: string, line?: number): string {
  return linkTo("file", path, { line });
}

/** A changed file or line, in the diff on the first page. */
export function linkToDiff(file: string, line?: number): string {
  return linkTo("", "", { file, line });
}

export interface TestName {
  file: string;
  name: string;
  project?: string;
  repeat?: number;
}

export function linkToTest({ file, name, project, repeat }: TestName): string {
  return linkTo("test", file, { name, project, repeat: repeat || undefined });
}

export function linkToFinding({
  file,
  test,
  repeat,
  line,
}: Pick<Finding, "file" | "test" | "repeat" | "line">): string {
  return test === undefined ? linkToFile(file, line) : linkToTest({ file, name: test, repeat });
}

export function placeText({ file, line }: { file: string; line?: number }): string {
  return line === undefined ? file : `${file}:${line}`;
}

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { distPath } from "../system/package-files.ts";

const assets = new Map<string, string>();

/** The bundle of an entry in `site/`: `site/dashboard.entry.css` is `dashboard.css`. */
export function siteAsset(name: string): string {
  const text = assets.get(name) ?? readFileSync(distPath(`site/${name}`), "utf8");
  assets.set(name, text);
  return text;
}

/** The source expression that lets one inline script or style past a content security policy. */
export function cspHash(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

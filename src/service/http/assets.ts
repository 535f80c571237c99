import { siteAsset } from "../../render/assets.ts";
import { hashSecret } from "../secrets.ts";
import type { App } from "./context.ts";
import { Problem } from "./problem.ts";

const TYPES: Record<string, string> = { css: "text/css; charset=utf-8", js: "text/javascript; charset=utf-8" };
const urls = new Map<string, string>();

/** Of a bundle from `site/service/`, such as `pages.css`. The address changes with the content, so it can be cached. */
export function assetUrl(name: string): string {
  const url = urls.get(name) ?? `/assets/${name}?v=${hashSecret(siteAsset(`service/${name}`)).slice(0, 12)}`;
  urls.set(name, url);
  return url;
}

export function assetRoute(app: App): void {
  app.get("/assets/:name", (c) => {
    const name = c.req.param("name");
    const type = TYPES[/^[\w-]+\.(css|js)$/.exec(name)?.[1] ?? ""];
    try {
      if (type)
        return c.body(siteAsset(`service/${name}`), 200, {
          "content-type": type,
          "cache-control": "public, max-age=31536000, immutable",
        });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
    throw new Problem(404, "There is no such file.");
  });
}

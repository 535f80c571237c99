import { readdirSync, readFileSync } from "node:fs";

/** The licences of the packages that these bundled files came from, as one text to ship beside the bundle. */
export function readNotices(paths) {
  const folders = paths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^(licen[sc]e|third_party_notices)/i.test(name))
      .map((name) => `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
  );
  return notices.join("\n\n");
}

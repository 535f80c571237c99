import { join, normalize, relative } from "node:path";
import picomatch from "picomatch";
import type { Log } from "../../../collect/log-writer.ts";
import type { Spec } from "../../../collect/records.ts";
import { planSpecs, type Settings } from "../../../collect/settings.ts";
import { relativePath, slashed } from "../../../system/paths.ts";
import { nameOfProject, type Project, partsOf, replaceSearch, type Specification, type Vitest } from "../internals.ts";
import { specOf } from "./tasks.ts";

/** The project nearest above the file, unless each of the nearest excludes it. */
function projectFor(projects: Project[], file: string): Project | undefined {
  const above = projects.filter(({ config }) => !relative(config.root, file).startsWith(".."));
  const nearest = Math.max(...above.map(({ config }) => config.root.length));
  const isExcluded = ({ config }: Project): boolean =>
    config.exclude.length > 0 &&
    picomatch(config.exclude, { dot: true })(relativePath(config.dir ?? config.root, file));
  return above.find((project) => project.config.root.length === nearest && !isExcluded(project));
}

/** The owner files that no project's `include` names. */
function strayOwners(vitest: Vitest, known: Specification[], { root, ownerFiles }: Settings): Specification[] {
  // With --project the other projects are not loaded, and a file of theirs would look like a stray.
  if (vitest.config.project?.length) return [];
  const files = new Set(known.map((each) => partsOf(each).moduleId));
  const strays = ownerFiles.map((path) => slashed(join(root, path))).filter((file) => !files.has(file));
  return strays.flatMap((file) => {
    const project = projectFor(vitest.projects, file);
    const specification = project?.createSpecification?.(file) ?? project?.createSpec?.(file, project.config.pool);
    return specification ? [specification] : [];
  });
}

/** Adds the stray owner files to what Vitest is about to run, keeps what this shard or turn asks for, and logs both lists. */
export function chooseSpecifications(
  vitest: Vitest,
  settings: Settings,
  log: Log,
  ready: () => Promise<void>,
  onChosen: (known: string[], selected: Specification[]) => void,
): void {
  function describe(specification: Specification): Spec {
    const { moduleId, project } = partsOf(specification);
    return specOf(settings.root, moduleId, nameOfProject(project));
  }

  const fileOf = (specification: Specification): string => partsOf(specification).moduleId;

  replaceSearch(vitest, async (filters, { glob, relevantTo }) => {
    const known = await glob();
    await ready();
    const { script } = settings;
    // Vitest has normalized its filters, so `./a.test.ts` arrives as `a.test.ts`.
    const given = script?.given.map(normalize);
    const theirs = filters.filter((filter) => !given || given.includes(normalize(filter)));
    const ofScript = filters.filter((filter) => !theirs.includes(filter));
    const scripted = ofScript.length > 0 ? await glob(ofScript) : known;
    const owners = new Set(settings.ownerFiles);
    const passedOver =
      ofScript.length > 0
        ? known.filter(
            (each) => owners.has(describe(each).file) && !scripted.some((other) => fileOf(other) === fileOf(each)),
          )
        : [];
    const strays = [...passedOver, ...strayOwners(vitest, known, settings)];
    const isAsked = (stray: Specification): boolean =>
      theirs.length === 0 ||
      theirs.some((filter) =>
        fileOf(stray)
          .toLowerCase()
          .includes(filter.replace(/^\.\/|:\d+$/g, "").toLowerCase()),
      );
    const matched = await relevantTo(theirs.length > 0 ? theirs : ofScript);
    const files = new Set(matched.map(fileOf));
    const asked = [...matched, ...strays.filter((each) => isAsked(each) && !files.has(fileOf(each)))];
    const specsOf = (list: Specification[]) =>
      list.map((specification) => ({ ...describe(specification), specification }));
    const { selected, records } = planSpecs(
      {
        scripted: specsOf(scripted),
        strays: specsOf(strays),
        asked: specsOf(asked),
        filters: vitest.config.passWithNoTests ? [] : ofScript,
      },
      settings,
    );
    const chosen = selected.map((each) => each.specification);
    onChosen(
      [...known, ...strays].map((each) => describe(each).file),
      chosen,
    );
    records.forEach(log);
    return chosen;
  });
}

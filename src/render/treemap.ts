import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { groupBy } from "../model/lists.ts";
import type { Count } from "../model/primitives.ts";
import type { State } from "../model/words.ts";
import { type Branch, folderTree, type Leaf } from "./folder-tree.ts";
import { linkTo, linkToFile } from "./links.ts";
import { bandOf, counted, percentOf } from "./numbers.ts";
import { STATE_WORDS } from "./wording.ts";

/** The size that it is laid out for. Tiles are placed in percent, so the map stretches and its text does not. */
const WIDTH = 560;
const HEIGHT = 340;
const HEADING = 17;
const PHONE_SCALE = 0.6;
/** A tile smaller than this share of the map cannot be seen or hit, so it joins its like in the same folder. */
const LEAST_SHARE = 1 / 1200;

interface Area {
  name: string;
  path: string;
  href: string;
  lines: Count;
  state?: State;
  children?: Area[];
}

export interface Tile {
  x: string;
  y: string;
  width: string;
  height: string;
  href: string;
  /** A state, with a band where it is measured. Absent for a folder's heading. */
  look?: string;
  title: string;
  label?: string;
  value?: string;
  /** Its words would be cut off on a phone, where the map is narrower. */
  tight: boolean;
}

function leavesOf(branch: Branch<Leaf>): Leaf[] {
  return branch.file ? [branch.file] : branch.children.flatMap(leavesOf);
}

function areaOf(branch: Branch<Leaf>, least: number): Area {
  const { name, path, lines, file } = branch;
  if (file) return { name, path, lines, state: file.state, href: linkToFile(path) };
  const href = linkTo("files", path);
  const large = branch.children.filter((child) => child.lines.total >= least);
  const small = branch.children.filter((child) => child.lines.total < least).flatMap(leavesOf);
  // Files of different states never share a tile.
  const pooled = [...groupBy(small, (each) => each.state)].map(([state, files]): Area => {
    const [only] = files;
    if (only && files.length === 1)
      return { ...only, name: only.path.split("/").at(-1) ?? "", href: linkToFile(only.path) };
    const sum = (key: keyof Count): number => files.reduce((all, each) => all + each.lines[key], 0);
    const name = counted(files.length, "file");
    return {
      name,
      path: `${name} in ${path || "."}/`,
      href,
      state,
      lines: { covered: sum("covered"), total: sum("total") },
    };
  });
  return { name, path, href, lines, children: [...large.map((child) => areaOf(child, least)), ...pooled] };
}

/** A folder that mostly holds other large folders. Its heading would only stack on theirs, which name it anyway. */
function isPassage(node: HierarchyRectangularNode<Area>): boolean {
  const whole = node.ancestors().at(-1)?.value ?? 0;
  return node.children?.some(({ children, value = 0 }) => children && value > whole / 4) ?? false;
}

function hasHeading(node: HierarchyRectangularNode<Area>): boolean {
  const { data, x0, x1, y0, y1 } = node;
  return data.children !== undefined && data.name !== "" && !isPassage(node) && x1 - x0 > 44 && y1 - y0 > 52;
}

function fitted(text: string, width: number): string | undefined {
  const room = Math.floor((width - 9) / 5.9);
  return text.length <= room ? text : room >= 6 ? `${text.slice(0, room - 1)}…` : undefined;
}

/** A file's ending is the first thing to go. */
function fittedName(name: string, width: number): string | undefined {
  return fitted(name, width) === name ? name : fitted(name.replace(/(?<=.)\.\w+$/, ""), width);
}

function fittedFolder(
  { data: { name, path }, parent }: HierarchyRectangularNode<Area>,
  width: number,
): string | undefined {
  const whole = parent && !hasHeading(parent) && fitted(`${path}/`, width) === `${path}/`;
  return whole ? `${path}/` : fitted(`${name}/`, width);
}

function tileOf(node: HierarchyRectangularNode<Area>): Tile {
  const { name, path, href, lines, state } = node.data;
  const width = node.x1 - node.x0;
  const height = state ? node.y1 - node.y0 : HEADING;
  const percent = (value: number, of: number): string => `${((value * 100) / of).toFixed(2)}%`;
  const value = state && state !== "measured" ? STATE_WORDS[state].title : percentOf(lines);
  const label = height >= HEADING ? (state ? fittedName(name, width) : fittedFolder(node, width)) : undefined;
  return {
    x: percent(node.x0, WIDTH),
    y: percent(node.y0, HEIGHT),
    width: percent(width, WIDTH),
    height: percent(height, HEIGHT),
    href,
    look: state === "measured" ? `measured ${bandOf(lines)}` : state,
    title: state ? `${path}: ${value}, ${counted(lines.total, "line")}` : `${path}/: ${counted(lines.total, "line")}`,
    label,
    tight:
      label !== undefined && [label, state ? value : ""].some((text) => fitted(text, width * PHONE_SCALE + 6) !== text),
    value: label && height >= 34 && fitted(value, width) === value ? value : undefined,
  };
}

/** The map of a project: a tile's area is its coverable lines. */
export function layOutTreemap(files: readonly Leaf[]): Tile[] {
  // A file whose data was lost may have no known lines, and must still be seen.
  const sized = files.filter((file) => file.lines.total > 0 || file.state === "collection-failed");
  if (sized.length === 0) return [];
  const tree = folderTree(sized);
  const least = Math.max(1, tree.lines.total * LEAST_SHARE);
  const root = hierarchy(areaOf(tree, least))
    .sum(({ children, lines, state }) =>
      children ? 0 : Math.max(lines.total, state === "collection-failed" ? least : 0),
    )
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  return treemap<Area>()
    .tile(treemapSquarify.ratio(1.2))
    .size([WIDTH, HEIGHT])
    .paddingInner((node) =>
      isPassage(node) || (node.depth === 0 && node.children?.some(({ children }) => children)) ? 5 : 1,
    )
    .paddingTop((node) => (hasHeading(node) ? HEADING : 0))(root)
    .descendants()
    .filter((node) => node.data.state !== undefined || hasHeading(node))
    .map(tileOf);
}

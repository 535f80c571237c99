import type { ComponentChildren, VNode } from "preact";
import { setQuery } from "../router.ts";
import { usePaged } from "./paged.tsx";

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** What it sorts by. Rows with no value come last either way. */
  order?(row: Row): number | string | null | undefined;
  /** The first click sorts largest first. */
  descending?: boolean;
  /** `num`, `fit`, and `wide` for a column that a phone does without. */
  look?: string;
  /** The title is for screen readers only. */
  untitled?: boolean;
}

const keyOf = ({ title }: { title: string }): string => title.toLowerCase().replaceAll(" ", "-");
export const collator = new Intl.Collator("en", { numeric: true });

/** `sort` is a column's key, with a leading minus for largest first. */
export function sorted<Row>(rows: Row[], columns: Column<Row>[], sort = ""): Row[] {
  const order = columns.find((column) => keyOf(column) === sort.replace(/^-/, ""))?.order;
  if (!order) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  return rows
    .map((row) => ({ row, key: order(row) ?? undefined }))
    .sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
    })
    .map(({ row }) => row);
}

function Heading<Row>({ column, sort, sortKey }: { column: Column<Row>; sort?: string; sortKey: string }): VNode {
  const key = keyOf(column);
  const direction = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
  const next = (direction ? direction === "ascending" : column.descending) ? `-${key}` : key;
  const title = <span class={column.untitled ? "unseen" : undefined}>{column.title}</span>;
  return (
    <th scope="col" class={column.look} aria-sort={direction}>
      {column.order ? (
        <button type="button" onClick={() => setQuery({ [sortKey]: next })}>
          {title}
        </button>
      ) : (
        title
      )}
    </th>
  );
}

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  sort?: string;
  /** The key of `sort` in the URL's query, where a view has several tables. */
  sortKey?: string;
  /** The rows are in order already, as a tree's are. */
  presorted?: boolean;
  empty?: string;
  size?: number;
}

export function Table<Row>({
  rows,
  columns,
  sort,
  sortKey = "sort",
  presorted,
  empty = "Nothing matches.",
  size = 150,
}: TableProps<Row>): VNode {
  const name = [sortKey, ...columns.map(keyOf)].join(" ");
  const [shown, more] = usePaged(presorted ? rows : sorted(rows, columns, sort), size, name);
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  return (
    <>
      <table class="table">
        <thead>
          <tr>
            {columns.map((column) => (
              <Heading key={column.title} column={column} sort={sort} sortKey={sortKey} />
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => (
            <tr key={index}>
              {columns.map(({ title, look, cell }) => (
                <td key={title} class={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

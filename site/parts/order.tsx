// Sorting for the lists that are not tables, and so have no headings to click.
import type { VNode } from "preact";
import { setQuery } from "../router.ts";
import { collator } from "./table.tsx";

export interface Order<Row> {
  /** Its value in the URL's query. Empty for the order that holds until another is chosen. */
  value: string;
  label: string;
  /** Without it, rows stay as they came. */
  compare?(a: Row, b: Row): number;
}

export type Orders<Row> = [Order<Row>, ...Order<Row>[]];

export function byPlace(a: { file: string; line?: number }, b: typeof a): number {
  return collator.compare(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0);
}

export function orderOf<Row>(orders: Orders<Row>, sort = ""): Order<Row> {
  return orders.find(({ value }) => value === sort) ?? orders[0];
}

export function ordered<Row>(rows: Row[], { compare }: Order<Row>): Row[] {
  return compare ? rows.toSorted(compare) : rows;
}

export function OrderMenu<Row>({ orders, chosen }: { orders: Order<Row>[]; chosen: Order<Row> }): VNode {
  return (
    <label class="check order muted scripted">
      Sort
      <select class="field" value={chosen.value} onChange={(event) => setQuery({ sort: event.currentTarget.value })}>
        {orders.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

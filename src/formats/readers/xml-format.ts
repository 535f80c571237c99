// What a reader of an XML format is, and how it reads numbers.
import { quote, Unreadable } from "../limits.ts";
import type { Reading } from "../reading.ts";

export type Attributes = Record<string, string | undefined>;

export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text?(text: string): void;
}

export interface XmlFormat {
  name: string;
  /** `child` is the name of the root's first child. */
  claims(root: string, child: string): boolean;
  visitor(reading: Reading): XmlVisitor;
}

/** A number that a line cannot do without. A decimal comma is a locale's way to write a fractional count. */
export function numberAt(attributes: Attributes, name: string): number {
  const text = attributes[name]?.trim();
  const value = text ? Number(text.replace(",", ".")) : Number.NaN;
  if (!Number.isNaN(value)) return value;
  const what = text === undefined ? `no "${name}"` : `${name}=${quote(text)}, which is no number`;
  throw new Unreadable(`one of its lines has ${what}. Have its tool write it again.`);
}

/** A count that may be absent. */
export function countAt(attributes: Attributes, name: string): number {
  return Math.max(Number(attributes[name]) || 0, 0);
}

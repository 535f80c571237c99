import { quote, Unreadable } from "../limits.ts";
import type { Attributes } from "./xml.ts";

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

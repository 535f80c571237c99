export function format(cents: number): string {
  if (cents === 0) return "free";
  return `$${(cents / 100).toFixed(2)}`;
}

export function saving(before: number, after: number): string {
  const percent = Math.round(((before - after) * 100) / before);
  return `${percent}% off`;
}

export function parse(text: string): number {
  return Math.round(Number(text.slice(1)) * 100);
}

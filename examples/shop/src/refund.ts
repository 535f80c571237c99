export function refund(paid: number, daysSince: number): number {
  if (daysSince > 30) return 0;
  return daysSince > 14 ? Math.floor(paid / 2) : paid;
}

export interface Coupon {
  percent: number;
  expires: Date;
}

export function isExpired(coupon: Coupon): boolean {
  return coupon.expires.getTime() < Date.now();
}

export function applyCoupon(cents: number, coupon: Coupon): number {
  if (isExpired(coupon)) throw new RangeError("The coupon has expired.");
  return Math.round((cents * (100 - coupon.percent)) / 100);
}

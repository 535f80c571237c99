// Taken when the probe loads. A test may replace any of them, or spy on one and count its calls.
export const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn, is, keys, values } = Object;
export const { apply, get } = Reflect;
export const { isArray } = Array;
export const { parse } = JSON;

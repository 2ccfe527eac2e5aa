// Numbers and counts, as they are written.

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} value */
export function number(value) {
  return GROUPED.format(value);
}

/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  const ending = noun.endsWith("s") ? "es" : "s";
  return `${number(count)} ${noun}${count === 1 ? "" : ending}`;
}

/** @param {number} share Between 0 and 1. It is never rounded to either. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

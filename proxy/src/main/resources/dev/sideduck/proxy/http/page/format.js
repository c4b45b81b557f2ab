// Numbers and times as people read them.

/** The count of a table's rows is null for a user who may read only some of them. */
export const count = number => number === null ? "–" : number.toLocaleString("en-US");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const clock = instant => new Date(instant).toLocaleTimeString();

const rounded = number => count(Number(number.toPrecision(3)));

export function duration(seconds) {
  if (seconds === null) return "unknown";
  if (seconds < 1) return `${seconds < 0.01 ? count(Number((seconds * 1000).toFixed(1))) : Math.round(seconds * 1000)} ms`;
  if (seconds < 600) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${rounded(seconds / 60)} min` : `${rounded(seconds / 3600)} h`;
}

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${rounded(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

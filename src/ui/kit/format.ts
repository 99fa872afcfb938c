const COUNT = new Intl.NumberFormat("en");
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const SHORT_COUNT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** For a narrow column: `7,025,087` is `7.03M`. */
export function formatShortCount(count: number): string {
  return count < 100_000 ? COUNT.format(count) : SHORT_COUNT.format(count);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${THREE_DIGITS.format(ms)} ms`;
  if (ms < 120_000) return `${THREE_DIGITS.format(ms / 1000)} s`;
  if (ms < 7_200_000) return `${THREE_DIGITS.format(ms / 60_000)} min`;
  return `${THREE_DIGITS.format(ms / 3_600_000)} h`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${THREE_DIGITS.format(bytes / 1000 ** power)} ${units[power]}`;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Three significant digits, and all of a whole part that is longer. */
export function formatNumber(value) {
  if (Math.abs(value) >= 100) return Math.round(value).toLocaleString("en-US");
  return Math.abs(value) < 0.001 ? "0" : value.toPrecision(3);
}

/** Lines of aligned columns. `alignment` has an "l" or an "r" for each column. */
export function formatTable(alignment, rows) {
  const widths = [...alignment].map((_, column) => Math.max(...rows.map((row) => (row[column] ?? "").length)));
  const pad = (cell, column) =>
    alignment[column] === "r" ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd());
}

export const against = (ms, otherMs) => `${formatNumber(ms)} ms against ${formatNumber(otherMs)} ms`;

export type Row = Record<string, string | number | boolean | null>;

/** Text is quoted, and gets an apostrophe where a spreadsheet would take it for a formula: it may be a file's name. */
function csvField(value: Row[string]): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

export function toCsv(rows: readonly Row[]): string {
  const columns = Object.keys(rows[0]);
  const lines = rows.map((row) => columns.map((column) => csvField(row[column])).join());
  return `${[columns.join(), ...lines].join("\r\n")}\r\n`;
}

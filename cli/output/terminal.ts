/** Names and values come from users' files, so nothing in them may reach a terminal as a control sequence. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "?");
}

export function print(lines: string[]): void {
  console.log(printable(lines.join("\n")));
}

export function warn(line: string): void {
  console.error(printable(line));
}

/** Prints a result as JSON or as the lines that `describe` gives it. */
export function report<Result>(
  result: Result,
  json: boolean | undefined,
  describe: (result: Result) => string[],
): void {
  if (json) console.log(JSON.stringify(result, undefined, 2));
  else print(describe(result));
}

/** Progress goes to standard error, so that standard output holds the result alone. */
export function progressLine(): (message: string) => void {
  return (message) => warn(`${process.uptime().toFixed(1).padStart(6)} s  ${message}`);
}

/** Aborted by the first SIGINT or SIGTERM. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const signals = ["SIGINT", "SIGTERM"] as const;
  const abort = (): void => {
    for (const signal of signals) process.off(signal, abort);
    controller.abort();
  };
  for (const signal of signals) process.on(signal, abort);
  return controller.signal;
}

export function columns(rows: string[][]): string[] {
  const width = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
  return rows.map((row) => `  ${row.map((cell, index) => cell.padEnd(width(index))).join("  ")}`.trimEnd());
}

export function countOf(number: number): string {
  return number.toLocaleString("en");
}

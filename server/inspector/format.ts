export const INTERACTIONS = { review: "Reviewed", view: "Viewed", cart: "Carted", purchase: "Bought" };

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function decimal(value: number, digits: number): string {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function day(time: string): string {
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
}

export function moment(time: string): string {
  return new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

export function nameOf(item: { id: string; title?: string }): string {
  return item.title || item.id;
}

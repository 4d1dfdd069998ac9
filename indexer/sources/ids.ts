import { detached } from "./cells.js";

/** Numbers ids in the order in which they first appear. */
export class Ids {
  readonly list: string[] = [];
  private readonly numbers = new Map<string, number>();

  find(id: string): number | undefined {
    return this.numbers.get(id);
  }

  add(id: string): number {
    const known = this.numbers.get(id);
    if (known !== undefined) return known;
    const own = detached(id);
    this.numbers.set(own, this.list.length);
    return this.list.push(own) - 1;
  }
}

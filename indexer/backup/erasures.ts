// When a restore brings two histories together, an erasure in either must reach what its user wrote earlier in both.

import { authorOf } from "../../plugin/journal/ids.js";
import { readChanges } from "../../plugin/journal/reader.js";
import type { StoredEvent } from "../../plugin/stores/contract/events.js";
import type { Journal, JournalEntry, StoredEntry } from "../../plugin/stores/contract/journal.js";
import type { Store } from "../../plugin/stores/contract/store.js";

export function timeOf({ body }: JournalEntry): number {
  return JSON.parse(body).at;
}

function visitsOf({ session, order }: StoredEvent): string[] {
  return [session && `session ${session}`, order && `order ${order}`].flatMap((visit) => visit || []);
}

export class Erasures {
  /** The last erasure of each author. It has a sequence once it is in the journal. */
  private readonly byAuthor = new Map<string, { at: number; sequence?: number }>();
  /** For the sessions and orders of erased users, when they were erased. */
  private readonly byVisit = new Map<string, number>();

  constructor(private readonly secret: string) {}

  get isEmpty(): boolean {
    return this.byAuthor.size === 0;
  }

  noteChange({ kind, author, at, sequence }: { kind: string; author?: string; at: number; sequence?: number }): void {
    if (kind !== "erasure" || !author || at < (this.byAuthor.get(author)?.at ?? at)) return;
    this.byAuthor.set(author, { at, sequence });
  }

  async noteJournal(journal: Journal): Promise<void> {
    for await (const changes of readChanges(journal)) for (const change of changes) this.noteChange(change);
  }

  /** An erasure also takes the events without a user in that user's sessions and orders. */
  noteEvent(event: StoredEvent): void {
    const at = event.user ? this.erasedAt(event) : 0;
    if (event.at < at) for (const visit of visitsOf(event)) this.byVisit.set(visit, at);
  }

  coversEntry(entry: JournalEntry): boolean {
    const erasure = this.byAuthor.get(entry.owner ?? "");
    return erasure !== undefined && timeOf(entry) < erasure.at;
  }

  coversEvent(event: StoredEvent): boolean {
    return !this.isEmpty && event.at < this.erasedAt(event);
  }

  /** Removes what is covered. Readers go by the journal's order, so a user's later entries move behind their erasure. */
  async applyTo({ journal, events }: Store): Promise<void> {
    if (this.isEmpty) return;
    const isEarly = ({ owner = "", sequence }: StoredEntry): boolean =>
      sequence < (this.byAuthor.get(owner)?.sequence ?? 0);
    for await (const { entries } of journal.read({ sequence: 0 })) {
      await journal.remove(entries.filter((entry) => this.coversEntry(entry)));
      const later = entries.filter((entry) => isEarly(entry) && !this.coversEntry(entry));
      await journal.replace(later.map((entry) => ({ entry, over: entry })));
    }
    for await (const page of events.scan()) for (const event of page) this.noteEvent(event);
    for await (const page of events.scan()) {
      await events.remove(page.filter((event) => this.coversEvent(event)).map(({ key }) => key));
    }
  }

  private erasedAt(event: StoredEvent): number {
    if (event.user) return this.byAuthor.get(authorOf(this.secret, event.user))?.at ?? 0;
    return Math.max(0, ...visitsOf(event).map((visit) => this.byVisit.get(visit) ?? 0));
  }
}

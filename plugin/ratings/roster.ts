import type { Manifest } from "../stores/contract/manifest.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import type { Predictor } from "./predictor.js";

/** Room for about 150,000 users. */
const MOST_BYTES = 40 * 2 ** 20;
/** What an id costs on the heap beyond its letters. */
const ENTRY_BYTES = 80;

/** Room for all of a shop's users, as far as that goes. */
export function rosterBytes({ users, reviews }: Manifest["counts"]): number {
  return Math.min(MOST_BYTES, 2 ** 20 + 300 * users + 8 * reviews);
}

/** Who a batch of predictions is for, and where their profiles come from. */
export interface Users {
  /** Whatever this gives for an id never changes. */
  source: { profiles(users: readonly string[]): Promise<(Profile | undefined)[]> };
  pairs: readonly { user: string }[];
}

/** Keeps users seated in the predictor's memory from one batch to the next, which spares most of a prediction's time. */
export class Roster {
  /** The seat of every unknown user. */
  readonly nobody: number;
  /** For one source at a time. Its ids go with it, so that an erased user's does not stay behind. */
  private seatsOf = new WeakMap<Users["source"], Map<string, number>>();
  private next = 0;
  private spent = 0;

  constructor(private readonly predictor: Predictor) {
    this.nobody = predictor.free.start;
  }

  /** Puts the pairs' seats in the predictor's batch, and calls `use` while they are there. */
  async seat<Value>({ source, pairs }: Users, use: () => Value): Promise<Value> {
    const { seats } = this.predictor.batch;
    const known = this.seatsOf.get(source);
    let index = 0;
    while (known && index < pairs.length) {
      const seat = known.get(pairs[index].user);
      if (seat === undefined) break;
      seats[index++] = seat;
    }
    if (index === pairs.length) return use();
    const users = pairs.map(({ user }) => user);
    const profiles = await source.profiles(users);
    const seated = (this.spent <= this.predictor.free.bytes && this.seatsOf.get(source)) || this.startAfresh(source);
    for (index = 0; index < users.length; index++) {
      seats[index] = seated.get(users[index]) ?? this.add(seated, users[index], profiles[index]);
    }
    return use();
  }

  private add(seated: Map<string, number>, user: string, profile: Profile | undefined): number {
    const start = this.next;
    if (profile) this.next = this.predictor.write(profile, start);
    this.spent += this.next - start + ENTRY_BYTES + 2 * user.length;
    const seat = profile ? start : this.nobody;
    seated.set(user, seat);
    return seat;
  }

  private startAfresh(source: Users["source"]): Map<string, number> {
    const seated = new Map<string, number>();
    this.seatsOf = new WeakMap([[source, seated]]);
    this.next = this.predictor.write(EMPTY_PROFILE, this.nobody);
    this.spent = this.next - this.nobody;
    return seated;
  }
}

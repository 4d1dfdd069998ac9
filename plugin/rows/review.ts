import { hash } from "node:crypto";
import { isBlank } from "./words.js";

/** A checked review, whether it came by file or through the API. */
export interface Review {
  id?: string;
  /** Absent for a guest. */
  user?: string;
  item: string;
  rating: number;
  title: string;
  text: string;
  /** Milliseconds since 1970. */
  time?: number;
}

const GUEST = /^(?:anon|anonymous(?: user)?|guest(?: user)?|(?:a|amazon) customer|verified (?:buyer|customer))$/i;
const GUEST_ADDRESS = /^(?:anonymous|guest|no-?reply)@/i;

/** Whether this stands where a shop has no user to name. Many people share such a name, so it is nobody's id. */
export function isGuest(user: string): boolean {
  return isBlank(user) || GUEST.test(user) || GUEST_ADDRESS.test(user);
}

/** A review's own id, else 80 bits of a hash of its user and item, else of its content. */
export function reviewId({ id, user, item, rating, title, text, time }: Review): string {
  if (id) return id;
  const identity = user
    ? `${item.length}:${item}:user:${user}`
    : // A file's line ends depend on the program that saved it.
      `${item.length}:${item}:${rating}:${time}:${title}\0${text}`.replace(/\r\n?/g, "\n");
  return hash("sha256", identity).slice(0, 20);
}

/**
 * The id that a review has where it comes without its own id and time, as it may by API or in an export.
 * A guest's bare rating has none, because many guests give the same.
 */
export function aliasOf(review: Review): string | undefined {
  return review.user || review.title || review.text
    ? reviewId({ ...review, id: undefined, time: undefined })
    : undefined;
}

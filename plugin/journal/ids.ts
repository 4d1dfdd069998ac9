// The names by which the journal knows users and reviews. Each is hashed with the store's secret key, so nobody
// without that key can confirm a guess at who wrote a review, or at who was erased.

import { createHmac, hash } from "node:crypto";
import { aliasOf, type Review, reviewId } from "../rows/review.js";

/** The shape of `reviewId`'s hashes, which release 0.1.0 handed out as ids. */
const PLAIN_HASH = /^[0-9a-f]{20}$/;
const GENERATED = /^rv-[0-9a-f]{20}$/;

/** The keyed hash by which a user's reviews can be found once the id itself is erased. */
export function authorOf(secret: string, user: string): string {
  return createHmac("sha256", secret).update(user).digest("base64url").slice(0, 22);
}

/** Cut short, SHA-256 with the key in front is as safe as an HMAC, at a third of the cost for each exported row. */
export function digest(secret: string, ...parts: unknown[]): string {
  return hash("sha256", secret + JSON.stringify(parts), "hex").slice(0, 12);
}

/** A review's id as the journal holds it. A plain hash becomes its generated id, so either one names the review. */
export function idKey(secret: string, id: string): string {
  return PLAIN_HASH.test(id) ? `rv-${hash("sha256", secret + id, "hex").slice(0, 20)}` : id;
}

export function isGenerated(id: string): boolean {
  return GENERATED.test(id);
}

/** Whether the shop gave the review its id. */
export function hasOwnId(review: Review): boolean {
  const { id } = review;
  if (!id || isGenerated(id)) return false;
  return !PLAIN_HASH.test(id) || (id !== aliasOf(review) && id !== reviewId({ ...review, id: undefined }));
}

/** The id that answers give a review: the shop's own, else a generated one. */
export function keyedId(secret: string, review: Review): string {
  return hasOwnId(review) ? (review.id as string) : idKey(secret, reviewId(review));
}

/** Exports and webhooks differ in their line ends and spaces. */
function normalised({ title, text }: Review): Pick<Review, "title" | "text"> {
  return { title: title.replace(/\s+/g, " ").trim(), text: text.replace(/\s+/g, " ").trim() };
}

/** The ids that a review gets where it comes without an id and a time. A guest's bare rating has none. */
export function aliasesOf(secret: string, review: Review): string[] {
  const spellings = review.user ? [review] : [review, { ...review, ...normalised(review) }];
  return [...new Set(spellings.flatMap((each) => aliasOf(each) ?? []))].map((alias) => idKey(secret, alias));
}

/** Changes when the review's rating or words do. Its date is left out, since exports write dates in many ways. */
export function contentDigest(secret: string, review: Review): string {
  const { title, text } = normalised(review);
  const owner = review.user ?? (hasOwnId(review) ? review.id : "");
  return digest(secret, owner, review.item, review.rating, title, text);
}

/** What identifies a deleted row in later exports: its content or its date, in case the other has changed. */
export function tombstonesOf(secret: string, review: Review): string[] {
  const content = contentDigest(secret, review);
  return review.user && review.time ? [content, digest(secret, review.user, review.item, review.time)] : [content];
}

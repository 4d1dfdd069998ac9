import { isPublished } from "../../../plugin/rows/review.js";
import { plainName } from "../../../plugin/rows/values.js";
import type { SourceColumns } from "../columns/source-columns.js";
import type { Cell, ReviewPlatform, RowKind } from "./platform.js";

/** These apps keep reviews of the shop itself among the others: without a product, or with one that stands for it. */
function shopReview(cell: Cell): RowKind | undefined {
  const product = cell("item");
  return /^(?:|0|-1|judgeme-shop-reviews|yotpo_site_reviews)$/.test(product) ? "about the shop" : undefined;
}

/** Elsewhere a bare "name" is as often the product's. */
function nameIsReviewer(columns: SourceColumns): [string, string][] {
  return columns.findAll("name").map((column) => ["reviewer_name", column]);
}

export const JUDGE_ME: ReviewPlatform = {
  name: "Judge.me",
  signatures: ["curated", "reviewer_name product_handle picture_urls"],
  // "not-yet" means that nobody has curated the review. Whether it is live depends on a setting of the shop.
  kindOf: (cell) => {
    const isUncurated = plainName(cell("curated")) === "notyet";
    if (!isUncurated && !isPublished(cell("curated"))) return "not published";
    return shopReview(cell) ?? (isUncurated && !cell("published") ? "not curated" : undefined);
  },
  ownStatuses: ["curated"],
  zeroIsUnrated: true,
};

export const YOTPO: ReviewPlatform = {
  name: "Yotpo",
  signatures: ["review_score review_content", "score content votes_up"],
  // "Comment Content" is the shop's reply.
  columns: { text: "review_content content" },
  kindOf: (cell) => (/^site/i.test(cell("review_type")) ? "about the shop" : shopReview(cell)),
  synonyms: nameIsReviewer,
  zeroIsUnrated: true,
};

export const OKENDO: ReviewPlatform = {
  name: "Okendo",
  signatures: ["name body rating date_created", "subscriber_id review_id body"],
  synonyms: nameIsReviewer,
  kindOf: shopReview,
  zeroIsUnrated: true,
};

export const LOOX: ReviewPlatform = {
  name: "Loox",
  signatures: ["nickname full_name review", "nickname review handle"],
  kindOf: shopReview,
  zeroIsUnrated: true,
};

export const STAMPED: ReviewPlatform = {
  name: "Stamped",
  signatures: ["review_rating review_message", "product_image_url product_title author body"],
  // Its `reviewDate` is a day in the shop's own order of day and month.
  columns: { time: "date_created created_at", text: "review_message body" },
  kindOf: shopReview,
  zeroIsUnrated: true,
};

export const BAZAARVOICE: ReviewPlatform = {
  name: "Bazaarvoice",
  signatures: ["user_nickname submission_time", "author_id submission_time", "review_id review_submission_date"],
  columns: { rating: "overall_rating rating" },
  kindOf: (cell) => (/^(?:|approved)$/i.test(cell("moderation_status")) ? undefined : "not published"),
  zeroIsUnrated: true,
};

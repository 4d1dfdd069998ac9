import { isGuest } from "../../../plugin/rows/review.js";
import { plainName } from "../../../plugin/rows/values.js";
import { field, ITEM_CODES, ITEM_ID_COLUMNS, type SampleOf, type Schema } from "../columns/fields.js";
import type { Mapping } from "../columns/mapping.js";
import { AMAZON, MOVIELENS_RATINGS, RECBOLE, YELP } from "../platforms/datasets.js";
import type { ReviewField, ReviewPlatform } from "../platforms/platform.js";
import { BAZAARVOICE, JUDGE_ME, LOOX, OKENDO, STAMPED, YOTPO } from "../platforms/review-apps.js";
import { SHOPIFY_REVIEWS } from "../platforms/shopify.js";
import { WOOCOMMERCE_COMMENTS, WOOCOMMERCE_REST } from "../platforms/woocommerce.js";

const REVIEWER_NAMES = `customer reviewer author reviewer_name customer_name author_name reviewer_display_name
  display_name full_name user_nickname nickname profile_name comment_author`;

/** Each sampled row that has the key of an earlier one, with the first such. */
function repeats(keys: string[]): [row: number, first: number][] {
  const firstRows = new Map<string, number>();
  return keys.flatMap((key, row) => {
    const first = firstRows.get(key);
    if (first === undefined && key) firstRows.set(key, row);
    return first === undefined ? [] : [[row, first]];
  });
}

function contents(sampleOf: SampleOf): string[] {
  const [texts, times] = [sampleOf("text"), sampleOf("time")];
  return sampleOf("rating").map((rating, row) => `${rating} ${times[row]} ${texts[row]}`);
}

/** A review keeps its id when it is edited, but not its user, and no export holds mostly edits. */
function identifiesReviews(ids: string[], sampleOf: SampleOf): boolean {
  const [users, content, pairs] = [sampleOf("user"), contents(sampleOf), repeats(ids)];
  const byOthers = pairs.filter(([row, first]) => users[row] && users[first] && users[row] !== users[first]);
  const edits = pairs.filter(([row, first]) => content[row] !== content[first]);
  return byOthers.length <= 0.01 * ids.length && edits.length <= Math.max(2, 0.2 * ids.length);
}

/** Whether different reviews of one item nearly always have the same value, as with a book's author. */
function describesItems(values: string[], sampleOf: SampleOf): boolean {
  const content = contents(sampleOf);
  const pairs = repeats(sampleOf("item")).filter(
    ([row, first]) => content[row] !== content[first] && !isGuest(values[row]),
  );
  return (
    pairs.length >= 2 && pairs.filter(([row, first]) => values[row] === values[first]).length >= 0.9 * pairs.length
  );
}

export const REVIEWS: Schema<ReviewField, ReviewPlatform> = {
  kind: "reviews",
  // Columns are chosen in this order, and the check of `user` reads the column chosen for `item`.
  fields: {
    item: field(`item ${ITEM_ID_COLUMNS} product_product_id comment_post_id ${ITEM_CODES} product`, {
      required: true,
      namesItems: true,
      lastResort: "id asins product_title product_name item_name",
      accepts: (column, ids, sampleOf) => plainName(column) !== "id" || !identifiesReviews(ids, sampleOf),
    }),
    user: field(
      `user comment_author_email user_id reviewer_id customer_id author_id member_id
       email reviewer_email customer_email user_email author_email email_address username`,
      {
        lastResort: REVIEWER_NAMES,
        accepts: (column, values, sampleOf) =>
          !/^author(?:name|id)?$/.test(plainName(column)) || !describesItems(values, sampleOf),
      },
    ),
    rating: field(
      "rating overall stars star_rating review_rating review_score review_stars rating_value overall_rating score",
      { required: true, lastResort: "book_rating movie_rating user_rating product_rating" },
    ),
    title: field("review_title review_headline review_summary title summary headline subject"),
    text: field("text review_text review_body review_content body content comment_content review comment message"),
    time: field(
      `time unix_review_time timestamp review_date review_creation_date comment_date_gmt date_created_gmt created_at
       date_created date review_time comment_date created created_on creation_date submission_time submission_date
       submitted_at reviewed_at published_at datetime`,
    ),
    id: field("review_id comment_id id", { accepts: (_, ids, sampleOf) => identifiesReviews(ids, sampleOf) }),
    status: field(
      `status review_status moderation_status curated published is_published approved is_approved comment_approved
       state visible`,
    ),
  },
  platforms: [
    RECBOLE,
    JUDGE_ME,
    YOTPO,
    LOOX,
    STAMPED,
    BAZAARVOICE,
    WOOCOMMERCE_COMMENTS,
    WOOCOMMERCE_REST,
    OKENDO,
    SHOPIFY_REVIEWS,
    AMAZON,
    YELP,
    MOVIELENS_RATINGS,
  ],
  prefix: /^reviews?[./_ ]/i,
};

export type ReviewMapping = Mapping<ReviewField, ReviewPlatform>;

import { RevectorError } from "../../../plugin/common/errors.js";
import { plainName, quoted } from "../../../plugin/rows/values.js";
import type { InputKind } from "../formats/row.js";

export interface Field {
  /** Usual names of its column as `plainName` spells them, the best first. */
  names: string[];
  required: boolean;
  /** Names that serve only where the source has none of the others. */
  lastResort: string[];
}

function field(names: string, { required = false, lastResort = "" } = {}): Field {
  const plain = (list: string): string[] => list.split(/\s+/).filter(Boolean).map(plainName);
  return { names: plain(names), required, lastResort: plain(lastResort) };
}

const required = true;
const ITEM_IDS = "item_id parent_asin asin business_id product_id product_external_id movie_id book_id";
const ITEM_CODES = "product_handle handle url_handle sku product_sku";

export const INPUT_FIELDS = {
  reviews: {
    // WordPress gives every guest the user_id 0, so its e-mail column comes first.
    user: field(
      `user comment_author_email user_id reviewer_id customer_id author_id member_id
       email reviewer_email customer_email user_email author_email email_address username`,
      {
        lastResort: `customer reviewer author reviewer_name customer_name author_name reviewer_display_name
          display_name nickname comment_author`,
      },
    ),
    item: field(`item ${ITEM_IDS} comment_post_id ${ITEM_CODES} product`, {
      required,
      lastResort: "product_title product_name item_name",
    }),
    rating: field("rating overall stars star_rating review_rating review_score review_stars rating_value score", {
      required,
    }),
    title: field("review_title review_headline review_summary title summary headline subject"),
    text: field("text review_text review_body review_content body content comment_content review comment message"),
    time: field(
      `time unix_review_time timestamp review_date review_creation_date comment_date_gmt date_created_gmt created_at
       date_created date review_time comment_date created created_on creation_date submission_time submitted_at
       reviewed_at published_at datetime`,
    ),
    id: field("review_id comment_id id"),
    status: field(
      `status review_status moderation_status curated published is_published approved is_approved comment_approved
       state visible`,
    ),
  },
  items: {
    id: field(`id item ${ITEM_IDS} ${ITEM_CODES}`, { required }),
    title: field("title name product_title product_name item_title item_name"),
    description: field("description product_description body_html description_html body short_description overview"),
    hidden: field("hidden is_hidden"),
  },
  documents: {
    domain: field("domain", { required, lastResort: "kind type" }),
    text: field("text body content document request query", { required }),
    items: field(`items item_ids products product_ids asins skus item ${ITEM_IDS} ${ITEM_CODES}`, { required }),
    id: field("id document_id doc_id"),
  },
} satisfies Record<InputKind, Record<string, Field>>;

export type FieldName<K extends InputKind> = keyof (typeof INPUT_FIELDS)[K] & string;

/** A field as `--column` names it. */
export function columnKey(kind: InputKind, name: string): string {
  return kind === "reviews" ? name : `${kind}.${name}`;
}

export function checkColumnKeys(columns: Record<string, string>): void {
  const keys = (Object.keys(INPUT_FIELDS) as InputKind[]).flatMap((kind) =>
    Object.keys(INPUT_FIELDS[kind]).map((name) => columnKey(kind, name)),
  );
  const unknown = Object.keys(columns).find((key) => !keys.includes(key));
  if (unknown === undefined) return;
  throw new RevectorError("invalid", `--column has no field ${quoted(unknown)}. The fields are ${keys.join(", ")}`);
}

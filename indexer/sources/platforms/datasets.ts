// Public data sets. Most need only a name: their columns are among the usual ones.

import type { SourceColumns } from "../columns/source-columns.js";
import type { CataloguePlatform, ReviewPlatform } from "./platform.js";

export const AMAZON: ReviewPlatform = { name: "Amazon", signatures: ["asin reviewer_id", "asin parent_asin user_id"] };
export const YELP: ReviewPlatform = { name: "Yelp", signatures: ["business_id user_id stars"] };

const RATING_COLUMNS = ["userId", "movieId", "rating", "timestamp"];
/** MovieLens 100K has a column of 0 or 1 for each. */
const GENRES = (
  "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir Horror Musical " +
  "Mystery Romance Sci-Fi Thriller War Western"
).split(" ");

export const MOVIELENS_RATINGS: ReviewPlatform = {
  name: "MovieLens",
  signatures: ["user_id movie_id rating timestamp"],
  layouts: [
    { firstLine: /^\d+::\d+::[\d.]+::\d+$/, separator: "::", cells: RATING_COLUMNS },
    { firstLine: /^\d+\t\d+\t[1-5]\t\d{9,10}$/, separator: "\t", cells: RATING_COLUMNS },
  ],
};

export const MOVIELENS_MOVIES: CataloguePlatform = {
  name: "MovieLens",
  signatures: ["movie_id title genres", "movie_id title film_noir"],
  layouts: [
    { firstLine: /^\d+::/, separator: "::", cells: ["movieId", "title", "genres"] },
    {
      firstLine: /^\d+(?:\|[^|]*){4}(?:\|[01]){19}$/,
      separator: "|",
      cells: ["movieId", "title", "release_date", "video_release_date", "imdb_url", ...GENRES],
    },
  ],
  attributes: (cell) => ({
    genres: [...cell("genres").split("|"), ...GENRES.slice(1).filter((genre) => cell(genre) === "1")].filter(
      (genre) => genre !== "(no genres listed)",
    ),
  }),
};

/** RecBole's headers carry a type, as in `user_id:token`. */
function untyped({ names }: SourceColumns): [string, string][] {
  return [...names].flatMap((name) => {
    const usual = name.replace(/:(?:token|float)(?:_seq)?$/i, "");
    return usual === name ? [] : [[usual, name]];
  });
}

export const RECBOLE = {
  name: "RecBole",
  signatures: [""],
  confirms: (columns: SourceColumns): boolean => untyped(columns).length > 0,
  synonyms: untyped,
};

export const RECBOLE_ITEMS: CataloguePlatform = {
  ...RECBOLE,
  // A sequence of tokens is parted by spaces, but some sets keep their source's commas.
  attributes: (cell) =>
    Object.fromEntries(
      ["class", "genre", "genres"].map((name) => [name, cell(name).split(cell(name).includes(",") ? "," : " ")]),
    ),
  public: ["class"],
};

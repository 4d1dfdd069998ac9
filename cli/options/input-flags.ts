import { type Command, InvalidArgumentError } from "commander";
import { z } from "zod";
import type { ReindexOptions } from "../../indexer/reindex.js";
import type { Source } from "../../indexer/sources/read.js";
import { type TransRevOptions, transRevOptions } from "../../indexer/train/ratings/transrev/options.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { interruption, progressLine } from "../output/terminal.js";
import { addFlags, checkedFlag, flag, numeral, wholeFlag } from "./flags.js";

const KINDS = ["reviews", "items", "events", "documents"] as const;
type Kind = (typeof KINDS)[number];

export type InputFlags = Omit<ReindexOptions, Kind> &
  ReindexOptions["transrev"] & { [Name in Kind]?: string[] } & { [Name in Kind as `${Name}Index`]?: string } & {
    [Name in Kind as `${Name}Query`]?: string;
  } & { column?: Record<string, string>; sourceElasticsearch?: string; json?: boolean };

const scale = z
  .string()
  .transform((text) => text.replaceAll("−", "-").split(":"))
  .pipe(z.tuple([numeral, numeral]))
  .refine(([min, max]) => min < max)
  .transform(([min, max]) => ({ min, max }));

function setting(name: Exclude<keyof TransRevOptions, "bigrams">): z.ZodType {
  return numeral.pipe(transRevOptions.shape[name].unwrap());
}

function columnPair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [field, ...name] = text.split("=");
  if (name.length === 0) throw new InvalidArgumentError("It must be FIELD=COLUMN, such as user=Email.");
  return { ...earlier, [field.trim()]: name.join("=") };
}

export function addInputFlags(command: Command): Command {
  addFlags(command, "Input (JSON Lines, JSON, CSV or TSV, plain or gzipped, or Parquet):", [
    flag("--reviews <files...>", "rows of user, item, rating, and perhaps title, text, time, id, status"),
    flag("--items <files...>", "the catalogue: rows of id, and perhaps title, description and attributes"),
    flag(
      "--events <files...>",
      "orders and visits: rows of item, and perhaps type, user, session, order, time, quantity, query",
    ),
    flag("--documents <files...>", "rows of domain, text, items, such as customers' requests"),
    flag("--column <field=name...>", "which column holds a field, such as user=Email or items.id=SKU").argParser(
      columnPair,
    ),
    checkedFlag(
      "--scale <min:max>",
      "the rating scale (default: the usual scale that fits)",
      scale,
      "MIN:MAX, such as 1:5",
    ),
    flag(
      "--public <attributes...>",
      "attributes to show and search, besides brand, category, genre, year, price, URL and image",
    ).argParser((text, earlier: string[] = []) => [...earlier, ...text.split(",").map((name) => name.trim())]),
    flag("--quote-uncurated", "quote the reviews that Judge.me marks not-yet, as is right where auto-publishing is on"),
    flag("--date-order <order>", "how to read dates such as 01/02/2024").choices(["day-first", "month-first"]),
    flag("--encoding <name>", "the files' encoding (default: detected)"),
  ]);
  addFlags(command, "Search:", [
    flag("--language <code>", "the language of the shop's text, such as de (default: detected)"),
    flag("--synonyms <file>", 'lines such as "sofa, couch" or "tee => t shirt"'),
    flag("--encoder <name>", "a sentence encoder, by its name on a model hub or its folder"),
  ]);
  addFlags(command, "Input from your own Elasticsearch indexes:", [
    ...KINDS.flatMap((kind) => [
      flag(`--${kind}-index <index>`, `read ${kind} from this index, alias or pattern`),
      flag(`--${kind}-query <query>`, `only the ${kind} that match this query, in JSON or Lucene syntax`),
    ]),
    flag("--source-elasticsearch <url>", "the cluster that holds them (default: the store's)"),
  ]);
  return addFlags(command, "Training (TransRev tunes what is not given):", [
    wholeFlag("--seed <n>", "the same input and seed give the same models (default: 1)", 0),
    wholeFlag("--threads <count>", "worker threads (default: one a core, up to 8)", 1, 256),
    checkedFlag(
      "--dimensions <k>",
      "the length of TransRev's vectors",
      setting("dimensions"),
      "a whole number from 1 to 128",
    ),
    checkedFlag("--lambda <weight>", "the weight of the translation loss", setting("lambda"), "above 0"),
    checkedFlag("--mu <weight>", "the weight of regularisation", setting("mu"), "0 or more"),
    checkedFlag("--learning-rate <rate>", "the SGD step", setting("learningRate"), "above 0"),
    checkedFlag("--epochs <count>", "passes over the reviews", setting("epochs"), "a whole number from 1 to 10000"),
  ]).option("--no-bigrams", "read single words only");
}

async function namedSources(flags: InputFlags, kind: Kind): Promise<Source[] | undefined> {
  const index = flags[`${kind}Index`];
  if (index === undefined) {
    if (flags[`${kind}Query`] === undefined) return flags[kind];
    throw new RevectorError("invalid", `--${kind}-query picks rows from an index, so it needs --${kind}-index.`);
  }
  const { indexRows } = await import("../../indexer/sources/formats/elasticsearch.js");
  // The store's credentials are for the store's cluster, and are sent to no other.
  const cluster = flags.sourceElasticsearch
    ? { elasticsearch: flags.sourceElasticsearch, elasticsearchCa: flags.elasticsearchCa }
    : flags;
  return [...(flags[kind] ?? []), indexRows(cluster, { index, query: flags[`${kind}Query`] })];
}

export async function toReindexOptions(flags: InputFlags): Promise<ReindexOptions> {
  const { dimensions, lambda, mu, learningRate, epochs, bigrams } = flags;
  const [reviews, items, events, documents] = await Promise.all(KINDS.map((kind) => namedSources(flags, kind)));
  return {
    ...flags,
    reviews,
    items,
    events,
    documents,
    columns: flags.column,
    transrev: { dimensions, lambda, mu, learningRate, epochs, bigrams },
    signal: interruption(),
    onProgress: progressLine(),
  };
}

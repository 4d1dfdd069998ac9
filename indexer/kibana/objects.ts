import { IndexNames } from "../../plugin/stores/elasticsearch/indexes.js";
import { type Chart, countColumn, each, eachDay, LAYER_REFERENCE, lensAttributes, sum, valueColumn } from "./lens.js";

/** The shape that each type had in Kibana 8.9. Later versions migrate from it as they import. */
const TYPE_VERSIONS = { "index-pattern": "8.0.0", search: "8.0.0", lens: "8.9.0", dashboard: "8.9.0" };
const SEARCH_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index";
/** Of the scale: 1.6 stars on 1 to 5. */
const DISAGREEMENT = 0.4;
/** A dashboard is 48 units wide. */
const PANEL = { w: 24, h: 15 };

interface SavedObject {
  type: keyof typeof TYPE_VERSIONS;
  id: string;
  attributes: object;
  references: { name: string; type: string; id: string }[];
}

interface Listing {
  title: string;
  columns: string[];
  sort?: [field: string, "asc" | "desc"][];
  query?: string;
}

function reference(name: string, { type, id }: SavedObject): SavedObject["references"][number] {
  return { name, type, id };
}

function searchSource(query: string, more?: object): object {
  return { searchSourceJSON: JSON.stringify({ query: { language: "kuery", query }, filter: [], ...more }) };
}

/** Without a time field, which would hide reviews that have no time or are older than Kibana's last 15 minutes. */
function dataView(id: string, alias: string): SavedObject {
  return { type: "index-pattern", id, attributes: { title: alias, name: alias }, references: [] };
}

function listing(id: string, view: SavedObject, { title, columns, sort = [], query = "" }: Listing): SavedObject {
  const kibanaSavedObjectMeta = searchSource(query, { indexRefName: SEARCH_REFERENCE });
  const attributes = { title, description: "", columns, sort, kibanaSavedObjectMeta };
  return { type: "search", id, attributes, references: [reference(SEARCH_REFERENCE, view)] };
}

function chart(id: string, view: SavedObject, content: Chart): SavedObject {
  return { type: "lens", id, attributes: lensAttributes(content), references: [reference(LAYER_REFERENCE, view)] };
}

function dashboard(id: string, title: string, panels: SavedObject[]): SavedObject {
  const layout = panels.map(({ type }, index) => ({
    version: TYPE_VERSIONS.dashboard,
    type,
    panelIndex: `${index}`,
    panelRefName: `panel_${index}`,
    gridData: { ...PANEL, x: (index % 2) * PANEL.w, y: Math.floor(index / 2) * PANEL.h, i: `${index}` },
    embeddableConfig: { enhancements: {} },
  }));
  const attributes = {
    title,
    description: "The generation being served, and the quality of those before it",
    timeRestore: false,
    optionsJSON: JSON.stringify({ useMargins: true, hidePanelTitles: false }),
    panelsJSON: JSON.stringify(layout),
    kibanaSavedObjectMeta: searchSource(""),
  };
  const references = panels.map((panel, index) => reference(`${index}:panel_${index}`, panel));
  return { type: "dashboard", id, attributes, references };
}

export function dashboardId(indexPrefix?: string): string {
  return new IndexNames(indexPrefix).of("dashboard");
}

/** Data views, Discover sessions and a dashboard, as the NDJSON that Kibana imports. */
export function savedObjects(indexPrefix?: string): string {
  const names = new IndexNames(indexPrefix);
  const titled = (title: string): string => `[${names.prefix}] ${title}`;
  // None is of the events themselves, which hold user ids.
  const views = ["reviews", "items", "activity", "coverage", "generations"].map((alias) =>
    dataView(names.of("view", alias), names.of(alias)),
  );
  const [reviews, items, activity, coverage, generations] = views;
  const columns = ["time", "item", "rating", "sentiment", "title", "text"];
  const listings = [
    listing(names.of("reviews"), reviews, { title: titled("Reviews"), columns, sort: [["time", "desc"]] }),
    listing(names.of("items"), items, {
      title: titled("Items"),
      columns: ["id", "title", "description"],
    }),
  ];
  const panels = [
    chart(names.of("events-by-day"), activity, {
      title: titled("Events by day"),
      shape: "bars",
      columns: [eachDay("Day", "time"), each("Type", "type"), sum("Events", "count")],
    }),
    chart(names.of("events-by-type"), activity, {
      title: titled("Events by type"),
      shape: "table",
      columns: [each("Type", "type"), each("Source", "source"), sum("Events", "count")],
    }),
    chart(names.of("ratings"), reviews, {
      title: titled("Rating distribution"),
      shape: "bars",
      columns: [each("Rating", "rating", { dataType: "number", size: 201 }), countColumn("Reviews")],
    }),
    listing(names.of("disagreement"), reviews, {
      title: titled("Reviews whose text and rating disagree"),
      columns,
      sort: [["disagreement", "desc"]],
      query: `disagreement >= ${DISAGREEMENT}`,
    }),
    chart(names.of("coverage"), coverage, {
      title: titled("Coverage by domain"),
      shape: "table",
      columns: [
        each("Domain", "domain"),
        valueColumn("Documents", "documents", "number", 0),
        valueColumn("Items", "items", "number", 0),
        valueColumn("Share of all items", "coverage", "percent", 1),
      ],
    }),
    chart(names.of("quality"), generations, {
      title: titled("Quality by generation"),
      shape: "table",
      query: "kind: figure",
      columns: [
        each("Generation", "generation", { orderDirection: "desc" }),
        each("Task", "task"),
        each("Metric", "metric"),
        each("Baseline", "baseline"),
        valueColumn("Revector", "value", "number", 4),
        valueColumn("Baseline's figure", "baselineValue", "number", 4),
      ],
    }),
  ];
  return [...views, ...listings, ...panels, dashboard(dashboardId(indexPrefix), titled("Revector"), panels)]
    .map((object) => ({ ...object, coreMigrationVersion: "8.8.0", typeMigrationVersion: TYPE_VERSIONS[object.type] }))
    .map((object) => `${JSON.stringify(object)}\n`)
    .join("");
}

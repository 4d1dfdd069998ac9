/** A column of a Lens layer: one aggregation. */
export interface Column {
  label: string;
  customLabel: true;
  operationType: "terms" | "count" | "max";
  sourceField: string;
  dataType: "string" | "number";
  isBucketed: boolean;
  scale: "ordinal" | "ratio";
  params: object;
}

export interface Chart {
  title: string;
  /** A bar chart has its first column along the axis. */
  shape: "bars" | "table";
  columns: Column[];
  /** KQL. */
  query?: string;
}

const LAYER = "layer";
/** Lens finds a layer's data view under this name. */
export const LAYER_REFERENCE = `indexpattern-datasource-layer-${LAYER}`;

/** One row for each value of a field, in the order of the values. */
export function each(
  label: string,
  sourceField: string,
  { dataType = "string" as Column["dataType"], size = 50, orderDirection = "asc" } = {},
): Column {
  const params = { size, orderBy: { type: "alphabetical" }, orderDirection, otherBucket: false, missingBucket: false };
  return { ...metric(label, "terms", sourceField, params), dataType, isBucketed: true, scale: "ordinal" };
}

export function countColumn(label: string): Column {
  return metric(label, "count", "___records___", {});
}

/** For a field that has one value in each row. */
export function value(label: string, sourceField: string, format: "number" | "percent", decimals: number): Column {
  return metric(label, "max", sourceField, { format: { id: format, params: { decimals } } });
}

function metric(label: string, operationType: Column["operationType"], sourceField: string, params: object): Column {
  return {
    label,
    customLabel: true,
    operationType,
    sourceField,
    dataType: "number",
    isBucketed: false,
    scale: "ratio",
    params,
  };
}

function bars([xAccessor, ...accessors]: string[]): object {
  return {
    legend: { isVisible: false, position: "right" },
    valueLabels: "show",
    preferredSeriesType: "bar",
    layers: [{ layerId: LAYER, layerType: "data", seriesType: "bar", xAccessor, accessors }],
  };
}

function table(ids: string[]): object {
  return { layerId: LAYER, layerType: "data", columns: ids.map((columnId) => ({ columnId, isTransposed: false })) };
}

/** The attributes of a saved object of type `lens`. */
export function lensAttributes({ title, shape, columns, query = "" }: Chart): object {
  const ids = columns.map((_, index) => `column-${index}`);
  const layer = {
    columns: Object.fromEntries(ids.map((id, index) => [id, columns[index]])),
    columnOrder: ids,
    incompleteColumns: {},
  };
  return {
    title,
    description: "",
    visualizationType: shape === "bars" ? "lnsXY" : "lnsDatatable",
    state: {
      datasourceStates: { formBased: { layers: { [LAYER]: layer } } },
      visualization: shape === "bars" ? bars(ids) : table(ids),
      query: { language: "kuery", query },
      filters: [],
    },
  };
}

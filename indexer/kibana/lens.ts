/** A column of a Lens layer: one aggregation. */
interface LensColumn {
  label: string;
  customLabel: true;
  operationType: "terms" | "date_histogram" | "count" | "max" | "sum";
  sourceField: string;
  dataType: "string" | "number" | "date";
  isBucketed: boolean;
  scale: "ordinal" | "interval" | "ratio";
  params: object;
}

export interface Chart {
  title: string;
  /** A bar chart has its first column along the axis, and is stacked by a second bucketed one. */
  shape: "bars" | "table";
  columns: LensColumn[];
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
  { dataType = "string" as LensColumn["dataType"], size = 50, orderDirection = "asc" } = {},
): LensColumn {
  const params = { size, orderBy: { type: "alphabetical" }, orderDirection, otherBucket: false, missingBucket: false };
  return { ...metric(label, "terms", sourceField, params), dataType, isBucketed: true, scale: "ordinal" };
}

/** One row for each day, whatever the dashboard's time range, so that an old export still shows. */
export function eachDay(label: string, sourceField: string): LensColumn {
  const params = { interval: "1d", ignoreTimeRange: true, includeEmptyRows: false };
  return {
    ...metric(label, "date_histogram", sourceField, params),
    dataType: "date",
    isBucketed: true,
    scale: "interval",
  };
}

export function sum(label: string, sourceField: string): LensColumn {
  return metric(label, "sum", sourceField, {});
}

export function countColumn(label: string): LensColumn {
  return metric(label, "count", "___records___", {});
}

/** For a field that has one value in each row. */
export function valueColumn(
  label: string,
  sourceField: string,
  format: "number" | "percent",
  decimals: number,
): LensColumn {
  return metric(label, "max", sourceField, { format: { id: format, params: { decimals } } });
}

function metric(
  label: string,
  operationType: LensColumn["operationType"],
  sourceField: string,
  params: object,
): LensColumn {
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

function bars([xAccessor, ...accessors]: string[], isStacked: boolean): object {
  const splitAccessor = isStacked ? accessors.shift() : undefined;
  const seriesType = isStacked ? "bar_stacked" : "bar";
  return {
    legend: { isVisible: isStacked, position: "right" },
    valueLabels: isStacked ? "hide" : "show",
    preferredSeriesType: seriesType,
    layers: [{ layerId: LAYER, layerType: "data", seriesType, xAccessor, splitAccessor, accessors }],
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
      visualization: shape === "bars" ? bars(ids, columns[1].isBucketed) : table(ids),
      query: { language: "kuery", query },
      filters: [],
    },
  };
}

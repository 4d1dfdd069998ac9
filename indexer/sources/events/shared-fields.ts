// The fields of a row that hold for all its items: its type, and its user, order, time and status.

import { RevectorError } from "../../../plugin/common/errors.js";
import { type EventType, eventMeaning, type OrderFailure, orderFailure } from "../../../plugin/rows/event.js";
import { isGuest } from "../../../plugin/rows/review.js";
import { isBlank, plainName, quoted, toFlag } from "../../../plugin/rows/values.js";
import { oncePerRun, single } from "../columns/cells.js";
import type { Fields } from "../formats/row.js";
import { optionalCellId } from "./lines.js";
import type { EventField, EventMapping } from "./schema.js";

/** The report names this many of the types that it left out. */
const NAMED_TYPES = 12;
const TYPE_HINT = "--column events.type=NAME, or pass --column events.type= if every row is a purchase";

/** A column of types or statuses has a handful of values, and judging one costs more than the rest of its row. */
function remembered<Value>(judge: (text: string) => Value): (cell: unknown) => Value {
  const known = new Map<unknown, Value>();
  return oncePerRun((cell) => {
    if (known.has(cell)) return known.get(cell) as Value;
    const value = judge(String(single(cell) ?? "").trim());
    if (known.size < 1_000) known.set(cell, value);
    return value;
  });
}

export class TypeReader {
  private readonly others = new Set<string>();
  private hasKnown = false;

  constructor(private readonly mapping: EventMapping) {}

  /** A cell's type, or else the reason to drop its row. */
  readonly read = remembered((name): { type?: EventType; reason: string } => {
    const type = name || !this.mapping.platform?.needsType ? eventMeaning(name)?.type : undefined;
    if (type) this.hasKnown = true;
    else if (this.others.size < NAMED_TYPES) this.others.add(name);
    return { type, reason: name && this.others.has(name) ? `of the type ${quoted(name)}` : "of another type" };
  });

  /** Refuses a source whose types were missed, since its views would pass for purchases, or were all meaningless. */
  check(sourceName: string): void {
    const { platform, columns, source } = this.mapping;
    if (platform) return;
    if (this.others.size > 0 && (!this.hasKnown || this.describesProducts())) {
      throw new RevectorError(
        "invalid",
        `${sourceName}: ${this.hasKnown ? "few values" : "no value"} in the column ${quoted(columns.type)} ` +
          `${this.hasKnown ? "are" : "is"} a view, a cart or a purchase ` +
          `(${[...this.others].map(quoted).join(", ")}). Name the right column with ${TYPE_HINT}`,
      );
    }
    if (columns.type !== undefined || this.mapping.given("type") !== undefined) return;
    for (const column of source.names) {
      const values = source.sampled(column).filter(Boolean);
      const types = values.flatMap((value) => eventMeaning(value)?.type ?? []);
      if (2 * types.length <= values.length || !types.includes("view") || new Set(types).size < 2) continue;
      throw new RevectorError(
        "invalid",
        `${sourceName}: the column ${quoted(column)} seems to hold the events' types. Name it with ${TYPE_HINT}`,
      );
    }
  }

  /** In an order export a bare "type" is often the product's, and "Watch" or "Basket" only looks like an event's. */
  private describesProducts(): boolean {
    const { columns, source } = this.mapping;
    if (this.mapping.given("type") || plainName(columns.type ?? "") !== "type") return false;
    const orders = source.sampled(columns.order);
    const types = source.sampled(columns.type).filter((_, row) => orders[row]);
    return 2 * types.filter((type) => !eventMeaning(type)).length > types.length;
  }
}

export function idAt(mapping: EventMapping, fields: Fields, name: EventField): string {
  return optionalCellId(mapping.value(fields, name), name, mapping.platform?.missing);
}

/** A yes, a time or any other mark. MySQL writes no time as zeros, and reports write "Not returned". */
function isMarked(cell: unknown): boolean {
  const text = String(cell).trim();
  return toFlag(cell) ?? !(isBlank(text) || /^(?:[-0.: ]+$|not? )/i.test(text));
}

interface OrderFields {
  user: string;
  order: string;
  /** As the cell has it. */
  time: unknown;
  failure?: OrderFailure;
}

export class OrderReader {
  private previous?: OrderFields;
  private readonly failureOf = remembered(
    (status) => this.mapping.platform?.statuses?.[plainName(status)] ?? orderFailure(status),
  );
  private readonly userIn = oncePerRun((cell) => this.customerIn(cell, "user"));
  private readonly emailIn = oncePerRun((cell) => this.customerIn(cell, "email"));

  /** `byEmail` says that the reviews know their users by e-mail address. */
  constructor(
    private readonly mapping: EventMapping,
    private readonly byEmail: boolean,
  ) {}

  read(fields: Fields): OrderFields {
    const { mapping, previous } = this;
    const cancelled = single(mapping.value(fields, "cancelled")) ?? "";
    const isCancelled = cancelled !== "" && isMarked(cancelled);
    const payment = this.failureOf(mapping.value(fields, "payment"));
    const own: OrderFields = {
      user: this.userOf(fields),
      order: idAt(mapping, fields, "order"),
      time: mapping.value(fields, "time"),
      failure:
        isCancelled || payment === "cancelled"
          ? "cancelled"
          : (this.failureOf(mapping.value(fields, "status")) ?? payment),
    };
    if (!mapping.platform?.isOrderOnFirstLine) return own;
    if (!previous || !(own.order ? own.order === previous.order : !own.user && !own.time)) {
      this.previous = own;
      return own;
    }
    previous.user ||= own.user;
    previous.time ||= own.time;
    previous.failure ??= own.failure;
    return previous;
  }

  private userOf(fields: Fields): string {
    const { mapping } = this;
    const { user, email } = mapping.columns;
    const isEmail = email !== undefined && (user === undefined || this.byEmail) && mapping.given("user") === undefined;
    return isEmail ? this.emailIn(mapping.value(fields, "email")) : this.userIn(mapping.value(fields, "user"));
  }

  private customerIn(cell: unknown, field: EventField): string {
    const id = optionalCellId(cell, field, this.mapping.platform?.missing);
    // Warehouses give a missing customer the key -1.
    return id && id !== "-1" && !isGuest(id) ? id : "";
  }
}

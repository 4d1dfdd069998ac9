import { DAY_MS } from "../../plugin/ranking/model.js";
import { groupRows, histories } from "../groups.js";

/** The columns of the corpus that ranking learns from. */
export interface Log {
  userCount: number;
  itemCount: number;
  /** Mid-scale, and half the scale's span. */
  middle: number;
  reach: number;
  user: Int32Array;
  item: Int32Array;
  rating: Float64Array;
  time: Float64Array;
}

/** Reviews user by user, each user's oldest first, then the guests'. A review is known by its place here. */
export interface Activity extends Log {
  /** User u's reviews are at `starts[u]` up to `starts[u + 1]`. */
  starts: Int32Array;
  /** Whole days since 1970, or NaN. */
  day: Float64Array;
}

function pick(log: Log, rows: Int32Array): Activity {
  const [user, item] = [rows.map((row) => log.user[row]), rows.map((row) => log.item[row])];
  const [rating, time] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  rows.forEach((row, place) => {
    rating[place] = log.rating[row];
    time[place] = log.time[row];
  });
  const day = time.map((ms) => Math.floor(ms / DAY_MS));
  return { ...log, user, item, rating, time, day, starts: groupRows(user, log.userCount).starts };
}

export function arrange(log: Log): Activity {
  const rows = new Int32Array(log.user.length);
  const { rows: signed } = histories(log, log.userCount);
  rows.set(signed);
  for (let row = 0, place = signed.length; row < rows.length; row++) if (log.user[row] < 0) rows[place++] = row;
  return pick(log, rows);
}

/** The activity without the reviews that have a 1 in `hidden`. */
export function without(activity: Activity, hidden: Uint8Array): Activity {
  const kept = new Int32Array(hidden.length);
  let count = 0;
  for (let place = 0; place < hidden.length; place++) if (!hidden[place]) kept[count++] = place;
  return pick(activity, kept.subarray(0, count));
}

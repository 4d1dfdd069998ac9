import { type Groups, groupRows, rowsOf } from "../plugin/groups.js";
import { oldestFirst } from "../plugin/users/profile.js";

/** Each user's reviews, oldest first. Undated ones come before dated ones, and ties keep the input's order. */
export function histories({ user, time }: { user: Int32Array; time: Float64Array }, userCount: number): Groups {
  const groups = groupRows(user, userCount);
  for (let group = 0; group < userCount; group++)
    rowsOf(groups, group).sort((a, b) => oldestFirst(time[a], time[b]) || a - b);
  return groups;
}

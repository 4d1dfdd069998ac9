/** A latent factor, which adds p_u × q_i to a rating. Each fits what the biases and the earlier factors leave. */
export interface Factor {
  /** q_i, by item. */
  items: Float32Array;
  /** Weight of p² and q² against the squared errors. */
  shrinkage: number;
}

/** Ratings by known users of known items, and the residual of each. */
export interface Residuals {
  user: Int32Array;
  item: Int32Array;
  left: Float32Array;
}

/** One step of alternating least squares, p from q or q from p: Σ residual × q / (Σ q² + shrinkage). */
export function solveFactor(
  own: { of: Int32Array; count: number },
  other: { of: Int32Array; values: Float32Array },
  left: Float32Array,
  shrinkage: number,
): Float32Array {
  const [{ of, count }, { of: otherOf, values }] = [own, other];
  const [sums, squares] = [new Float32Array(count), new Float32Array(count)];
  for (let row = 0; row < left.length; row++) {
    const value = values[otherOf[row]];
    sums[of[row]] += value * left[row];
    squares[of[row]] += value * value;
  }
  for (let at = 0; at < count; at++) sums[at] /= squares[at] + shrinkage;
  return sums;
}

/** p_u of every user. */
export function solveUserFactor(
  { items, shrinkage }: Factor,
  { user, item, left }: Residuals,
  count: number,
): Float32Array {
  return solveFactor({ of: user, count }, { of: item, values: items }, left, shrinkage);
}

export function subtractFactor({ user, item, left }: Residuals, users: Float32Array, { items }: Factor): Residuals {
  const rest = new Float32Array(left.length);
  for (let row = 0; row < rest.length; row++) rest[row] = left[row] - users[user[row]] * items[item[row]];
  return { user, item, left: rest };
}

/** What `predict` leaves of the ratings in these rows. Those of guests and of unknown items are passed over. */
export function residualsOf(
  { user, item, rating }: { user: Int32Array; item: Int32Array; rating: Float32Array },
  rows: Int32Array,
  predict: (user: number, item: number) => number,
): Residuals {
  const [users, items] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  const left = new Float32Array(rows.length);
  let next = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (user[row] < 0 || item[row] < 0) continue;
    users[next] = user[row];
    items[next] = item[row];
    left[next++] = rating[row] - predict(user[row], item[row]);
  }
  return { user: users.subarray(0, next), item: items.subarray(0, next), left: left.subarray(0, next) };
}

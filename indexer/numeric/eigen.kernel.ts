// The one-sided Jacobi method: rotates pairs of rows until all are orthogonal. Each row of a symmetric matrix with no
// negative eigenvalue is then an eigenvector times its eigenvalue.

/** Doubles, row by row. Each row is padded with a zero to an even length. */
export let rows: usize = 0;

const MOST_SWEEPS = 30;
/** Rows whose cosine is less than this count as orthogonal. */
const TOLERANCE = 1e-8;

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** Makes two rows orthogonal. False if they were already, or if the square of one is less than `noise`. */
function rotate(upper: usize, lower: usize, bytes: usize, noise: f64): bool {
  let uppers = f64x2.splat(0);
  let lowers = uppers;
  let products = uppers;
  for (let at: usize = 0; at < bytes; at += 16) {
    const x = v128.load(upper + at);
    const y = v128.load(lower + at);
    uppers = f64x2.add(uppers, f64x2.mul(x, x));
    lowers = f64x2.add(lowers, f64x2.mul(y, y));
    products = f64x2.add(products, f64x2.mul(x, y));
  }
  const a = total(uppers);
  const b = total(lowers);
  const product = total(products);
  if (min(a, b) < noise || abs(product) <= TOLERANCE * sqrt(a * b)) return false;
  const ratio = (b - a) / (2 * product);
  const tangent = copysign(1.0, ratio) / (abs(ratio) + sqrt(1 + ratio * ratio));
  const cosine = f64x2.splat(1 / sqrt(1 + tangent * tangent));
  const sine = f64x2.mul(cosine, f64x2.splat(tangent));
  for (let at: usize = 0; at < bytes; at += 16) {
    const x = v128.load(upper + at);
    const y = v128.load(lower + at);
    v128.store(upper + at, f64x2.sub(f64x2.mul(cosine, x), f64x2.mul(sine, y)));
    v128.store(lower + at, f64x2.add(f64x2.mul(sine, x), f64x2.mul(cosine, y)));
  }
  return true;
}

export function orthogonalise(count: usize, bytes: usize, noise: f64): void {
  const end = rows + count * bytes;
  for (let sweep = 0, moved = true; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (let upper = rows; upper < end; upper += bytes)
      for (let lower = upper + bytes; lower < end; lower += bytes) if (rotate(upper, lower, bytes, noise)) moved = true;
  }
}

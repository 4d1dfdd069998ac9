// The sums behind the effects of users and items. Pointers are byte offsets.
import { addTo } from "../wasm/lanes.as";

/**
 * For each of `count` reviews, adds its `width` signals less the row of `known` that `others` names to the row of `sums`
 * that `owners` names, and counts it in that row's last float. Row −1 of `known` is zeros, and an owner of −1 is none.
 */
export function addReviews(
  sums: usize,
  owners: usize,
  known: usize,
  others: usize,
  signals: usize,
  count: i32,
  width: i32,
): void {
  const bytes = 4 * width;
  for (const end = owners + 4 * count; owners < end; owners += 4, others += 4, signals += bytes) {
    if (load<i32>(owners) < 0) continue;
    const to = sums + load<i32>(owners) * (bytes + 4);
    const theirs = known + load<i32>(others) * (bytes + 4);
    let at = 0;
    for (; at + 16 <= bytes; at += 16) addTo(to + at, f32x4.sub(v128.load(signals + at), v128.load(theirs + at)));
    for (; at < bytes; at += 4)
      store<f32>(to + at, load<f32>(to + at) + (load<f32>(signals + at) - load<f32>(theirs + at)));
    store<f32>(to + at, load<f32>(to + at) + 1);
  }
}

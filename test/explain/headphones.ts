import { seededRandom } from "../../indexer/numeric/random.js";

/** What a customer with each concern says. `%` stands for a number, so that no two reviews are equal. */
export const CONCERNS = {
  battery: ["The battery is great and lasts % hours per charge.", "Excellent battery life after % weeks of commuting."],
  display: ["The display is easy to read from % feet away.", "Lovely bright display with % levels of contrast."],
  strap: ["The strap feels comfortable after % minutes of running.", "Nice padded strap with % holes for adjusting."],
};
const GENERAL = [
  "These headphones sound great on all % of my records.",
  "Good headphones with a rich sound at % dollars.",
];

/** 12 items. Each of 90 users, such as `battery-3`, reviews four, always on their concern and sometimes on the sound. */
export function headphones() {
  const random = seededRandom(1);
  const reviews = [];
  const say = (sentences) => sentences[Math.floor(random() * sentences.length)].replace("%", `${2 + reviews.length}`);
  for (const [concern, sentences] of Object.entries(CONCERNS)) {
    for (let n = 0; n < 30; n++) {
      for (let step = 0; step < 4; step++) {
        const text = random() < 0.7 ? `${say(GENERAL)} ${say(sentences)}` : say(sentences);
        const item = `set-${(n + 3 * step) % 12}`;
        reviews.push({ id: `r${reviews.length}`, user: `${concern}-${n}`, item, rating: 4 + (n % 2), text });
      }
    }
  }
  return reviews;
}

/** Reviews of one item by as many users, at five stars unless a row says otherwise. */
export function reviewsOf(item, rows) {
  return rows.map((row, n) => ({
    id: `${item}-${n}`,
    user: `${item}-author-${n}`,
    item,
    rating: 5,
    ...(typeof row === "string" ? { text: row } : row),
  }));
}

import { seededRandom } from "../../indexer/numeric/random.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { OPENING } from "../support/planted.js";

export const LAST_DAY = 120;
const MAKES = "alder birch cedar damson elder fir ginkgo hazel ilex juniper karri larch".split(" ");

/**
 * Twelve makes of camera. Customer n views rival n % 12 and then the camera, buys that with its strap, and a week later
 * its lens. They buy film n % 5 every three weeks. Newcomers have no lens yet, and the tripod sells in the last two days.
 */
export function cameraShop() {
  const random = seededRandom(1);
  const events = [];
  const add = (user, item, type, day, minute = 0) => {
    const order = type === "purchase" ? `${user} ${day} ${minute}` : undefined;
    if (day <= LAST_DAY) events.push({ user, item, type, order, time: OPENING + day * DAY_MS + minute * 60_000 });
  };
  const buyCamera = (user, make, day) => {
    add(user, `rival-${make}`, "view", day);
    add(user, `camera-${make}`, "view", day, 1);
    for (const kind of ["camera", "strap"]) add(user, `${kind}-${make}`, "purchase", day, 5);
  };
  for (let n = 0; n < 480; n++) {
    const [user, day] = [`customer-${n}`, n === 7 ? 10 : Math.floor(random() * (LAST_DAY - 2))];
    buyCamera(user, n % 12, day);
    add(user, `lens-${n % 12}`, "purchase", day + 7);
    for (let later = day + 21; later <= LAST_DAY - 2; later += 21) add(user, `film-${n % 5}`, "purchase", later);
  }
  for (const make of MAKES.keys()) buyCamera(`newcomer-${make}`, make, LAST_DAY - 4);
  for (let n = 0; n < 40; n++) add(`hiker-${n}`, "tripod", "purchase", LAST_DAY - (n % 2));

  const items = [
    ...["camera", "rival", "strap", "lens"].flatMap((kind) =>
      MAKES.map((name, make) => ({ id: `${kind}-${make}`, title: `${name} ${kind}`, kind })),
    ),
    ...["film-0", "film-1", "film-2", "film-3", "film-4", "tripod", "unsold"].map((id) => ({ id, kind: "other" })),
  ];
  return { events, items };
}

/** What the synthetic shop sells, with the words that its catalogue, reviews and requests use for it. */

export interface ProductKind {
  name: string;
  price: number;
  /** What reviews single out. */
  parts: string[];
  /** How a customer asks for one without knowing its name. */
  wish: string;
}

export interface Department {
  name: string;
  occasions: string[];
  kinds: ProductKind[];
}

function kind(name: string, price: number, parts: string, wish: string): ProductKind {
  return { name, price, parts: parts.split(", "), wish };
}

/** Each department has `KINDS_PER_DEPARTMENT` kinds, and each kind is bought together with the next. */
export const KINDS_PER_DEPARTMENT = 5;

export const DEPARTMENTS: Department[] = [
  {
    name: "Coffee",
    occasions: ["before work", "for weekend brunch", "in the office kitchen", "when guests stay over"],
    kinds: [
      kind("Espresso Machine", 320, "steam wand, pump, drip tray", "to make a proper flat white at home"),
      kind("Burr Grinder", 95, "hopper, dial, motor", "to crush whole beans evenly"),
      kind("Gooseneck Kettle", 60, "spout, handle, thermostat", "to boil water and pour it slowly"),
      kind("Pour-Over Set", 34, "filter, carafe, collar", "to brew one cup by hand"),
      kind("Travel Mug", 24, "lid, seal, lining", "to keep a drink hot on the train"),
    ],
  },
  {
    name: "Camping",
    occasions: ["on a wet weekend", "in the mountains", "at a festival", "on a week-long hike"],
    kinds: [
      kind("Tent", 210, "flysheet, groundsheet, porch", "to shelter two people from the rain"),
      kind("Sleeping Bag", 120, "zip, hood, filling", "to stay warm at night outdoors"),
      kind("Camp Stove", 55, "burner, igniter, windshield", "to heat dinner in the wild"),
      kind("Head Torch", 30, "beam, strap, battery", "to see the path after dark"),
      kind("Backpack", 110, "hip belt, frame, rain cover", "to carry three days of gear"),
    ],
  },
  {
    name: "Audio",
    occasions: ["on the commute", "for late-night listening", "in the living room", "at a party"],
    kinds: [
      kind("Turntable", 240, "tonearm, platter, cartridge", "to play my old vinyl records"),
      kind("Amplifier", 280, "volume knob, remote, phono stage", "to drive a hi-fi properly"),
      kind("Bookshelf Speaker", 170, "bass, tweeter, cabinet", "to fill a room with music"),
      kind("Headphones", 130, "headband, padding, cable", "to block out a noisy flight"),
      kind("Microphone", 85, "stand, capsule, mute button", "to record my voice for a podcast"),
    ],
  },
  {
    name: "Kitchen",
    occasions: ["for Sunday lunch", "on busy weeknights", "for batch cooking", "for a dinner party"],
    kinds: [
      kind("Chef's Knife", 75, "blade, edge, grip", "to chop onions quickly"),
      kind("Cutting Board", 38, "surface, groove, grain", "to protect the worktop while slicing"),
      kind("Skillet", 48, "base, coating, handle", "to sear a steak"),
      kind("Casserole", 115, "enamel, lid, rim", "to simmer a stew for hours"),
      kind("Stand Mixer", 290, "bowl, whisk, motor", "to knead bread dough"),
    ],
  },
  {
    name: "Cycling",
    occasions: ["on the ride to work", "through the winter", "on gravel tracks", "on a long tour"],
    kinds: [
      kind("Helmet", 70, "buckle, visor, padding", "to protect my head in traffic"),
      kind("Bike Light", 36, "mount, beam, battery", "to be seen by drivers at night"),
      kind("Bike Lock", 52, "shackle, key, bracket", "to stop thieves at the station"),
      kind("Pannier", 66, "clip, fabric, pocket", "to haul groceries on two wheels"),
      kind("Floor Pump", 40, "gauge, hose, valve", "to inflate a flat tyre"),
    ],
  },
  {
    name: "Workspace",
    occasions: ["for working from home", "through long meetings", "in a shared studio", "while studying"],
    kinds: [
      kind("Standing Desk", 420, "top, motor, frame", "to get off my seat during the day"),
      kind("Task Chair", 260, "backrest, armrest, cushion", "to ease my aching back"),
      kind("Desk Lamp", 58, "arm, dimmer, shade", "to read without straining my eyes"),
      kind("Keyboard", 105, "space bar, layout, backlight", "to type all day in comfort"),
      kind("Notebook", 16, "paper, binding, cover", "to jot down ideas with a pen"),
    ],
  },
];

export interface Style {
  label: string;
  claim: string;
  /** Times the kind's price. */
  markup: number;
  liked: string[];
  disliked: string[];
  wishes: string[];
}

/** The axis of taste: each customer loves one style and dislikes its opposite, three places on. */
export const STYLES: Style[] = [
  {
    label: "Compact",
    claim: "A reduced footprint and low weight",
    markup: 0.9,
    liked: ["takes up hardly any room", "weighs next to nothing", "packs away neatly"],
    disliked: ["is too small for me", "feels like a toy"],
    wishes: ["tiny", "portable", "space-saving"],
  },
  {
    label: "Classic",
    claim: "A heritage design in natural materials",
    markup: 1.1,
    liked: ["looks timeless", "has real charm", "gets nicer with age"],
    disliked: ["looks dated", "needs too much care"],
    wishes: ["retro", "old-fashioned", "vintage"],
  },
  {
    label: "Essential",
    claim: "The fundamentals at an entry-level price",
    markup: 0.55,
    liked: ["is a bargain", "keeps things simple", "costs less than it should"],
    disliked: ["is too basic", "cuts too many corners"],
    wishes: ["cheap", "affordable", "no-frills"],
  },
  {
    label: "Rugged",
    claim: "Reinforced construction for heavy duty",
    markup: 1.2,
    liked: ["is built like a tank", "shrugs off every knock", "has survived two drops"],
    disliked: ["is far too heavy", "is bulky to store"],
    wishes: ["tough", "indestructible", "hard-wearing"],
  },
  {
    label: "Modern",
    claim: "Minimal lines and a matte finish",
    markup: 1.15,
    liked: ["looks sleek", "is full of clever touches", "gets compliments"],
    disliked: ["puts looks before function", "shows every fingerprint"],
    wishes: ["stylish", "contemporary", "designer"],
  },
  {
    label: "Pro",
    claim: "Professional specification and fine tolerances",
    markup: 1.8,
    liked: ["is wonderfully precise", "is worth every penny", "rewards practice"],
    disliked: ["is overpriced", "is too complicated"],
    wishes: ["high-end", "serious", "top-quality"],
  },
];

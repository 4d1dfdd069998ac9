import type { Random } from "../../indexer/numeric/random.js";
import { coinedName, pick, zipf } from "./draws.js";
import { brandOf, type Product } from "./products.js";

interface Mood {
  adjectives: string[];
  verdicts: string[];
  endings: string[];
}

function mood(adjectives: string, verdicts: string, endings: string): Mood {
  return { adjectives: adjectives.split(", "), verdicts: verdicts.split("|"), endings: endings.split("|") };
}

/** By stars, from one to five. Negations are there on purpose: "not good" and "not bad" must be read as pairs. */
const MOODS = [
  mood(
    "terrible, awful, useless, dreadful, faulty, broken, horrible, worthless, shoddy, defective, unusable, not good",
    "Waste of money|Do not buy|Avoid|Broke in a week|Never again|Sent it back|Not good at all|Junk",
    "I asked for a refund|It went straight back|Save your money|It stopped working within days|I regret buying it",
  ),
  mood(
    "poor, flimsy, disappointing, weak, awkward, unreliable, clumsy, bad, loose, annoying, not good, not great",
    "Disappointed|Not worth it|Expected more|Not good|Would not recommend|Not for me|Let down|Not happy",
    "I would not buy it again|I am looking for a replacement|It does not live up to the photos|A real shame",
  ),
  mood(
    "okay, average, adequate, passable, ordinary, acceptable, fair, middling, plain, so-so, usable, unremarkable",
    "Does the job|Mixed feelings|Nothing special|Just okay|Could be better|Fine for now|Hit and miss",
    "It will do for now|You get what you pay for|I neither love nor hate it|Wait for a sale",
  ),
  mood(
    "good, solid, nice, reliable, sturdy, handy, practical, dependable, smooth, neat, well made, not bad",
    "Happy with it|Good value|Not bad at all|Works well|No complaints|Pleased|Nearly perfect|A good buy",
    "I would buy it again|No real problems so far|It does what it promises|I am glad I chose it",
  ),
  mood(
    "excellent, superb, perfect, fantastic, brilliant, outstanding, wonderful, flawless, great, amazing, beautiful, lovely",
    "Love it|Highly recommended|Best I have owned|Could not be happier|Worth it|Delighted|Cannot fault it",
    "I recommend it to everyone|I have already ordered another|I wish I had bought it sooner|It never lets me down",
  ),
];
const STARS = ["One Star", "Two Stars", "Three Stars", "Four Stars", "Five Stars"];
const DEGREES = ["", "", "", "really ", "simply ", "honestly ", "frankly ", "just "];
const PERIODS = ["days", "weeks", "months"];
const OPENINGS = ["Looking for something", "I need something", "Any ideas for something", "Can you suggest something"];

function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}

/** Writes what customers say. `rareWords` is how many made-up names it may use. */
export class Writer {
  constructor(
    private readonly random: Random,
    private readonly rareWords: number,
  ) {}

  title(product: Product, stars: number): string {
    const { adjectives, verdicts } = MOODS[stars - 1];
    const form = this.random();
    if (form < 0.08) return STARS[stars - 1];
    if (form < 0.22) return this.any(verdicts);
    const adjective = this.degree(stars) + this.any(adjectives);
    const name = product.kind.name.toLowerCase();
    if (form < 0.36) return capitalised(`${adjective} ${name}`);
    if (form < 0.5) return capitalised(`${adjective} ${this.any(product.department.occasions)}`);
    if (form < 0.68) return `${this.any(verdicts)}: the ${this.part(product, stars)} is ${adjective}`;
    if (form < 0.8) return capitalised(`${adjective} after ${this.period()}`);
    if (form < 0.9) return `${this.any(verdicts)}, ${adjective} ${brandOf(product)} ${name}`;
    return capitalised(`${adjective}, ${stars > 3 ? "beats" : "I miss"} my old ${this.rareWord()}`);
  }

  /** About `bytes` long on average, and a whole number of sentences. */
  body(product: Product, stars: number, bytes: number): string {
    if (bytes === 0) return "";
    const ending = `${this.any(MOODS[stars - 1].endings)}.`;
    const length = bytes * (0.5 + this.random()) - ending.length - 25;
    const first = Math.floor(this.random() * 4);
    let text = "";
    for (let turn = first; text.length < length; turn++) text += `${this.sentence(product, stars, turn)}. `;
    return text + ending;
  }

  request({ kind, style, department }: Product): string {
    const occasion = this.random() < 0.5 ? `, mostly ${this.any(department.occasions)}` : "";
    return `${this.any(OPENINGS)} ${this.any(style.wishes)} ${kind.wish}${occasion}`;
  }

  private sentence(product: Product, stars: number, turn: number): string {
    const name = product.kind.name.toLowerCase();
    const adjective = this.any(MOODS[stars - 1].adjectives);
    switch (turn % 7) {
      case 0:
        return `I have used this ${name} ${this.any(product.department.occasions)} for ${this.period()}`;
      case 1:
        return `The ${this.part(product, stars)} is ${this.degree(stars)}${adjective}`;
      case 2:
        return `It ${this.any(stars > 3 ? product.style.liked : product.style.disliked)}`;
      case 3:
        return `Next to my old ${this.rareWord()} ${name} it feels ${adjective}`;
      case 4:
        return stars > 3
          ? `The ${product.weakness} is ${this.any(MOODS[stars - 2].adjectives)} too`
          : `At least the ${product.strength} is ${this.any(MOODS[stars].adjectives)}`;
      case 5:
        return `I first saw one in a shop in ${this.rareWord()}`;
      default:
        return `After ${this.period()} in ${this.rareWord()} I would call it ${adjective}`;
    }
  }

  private part(product: Product, stars: number): string {
    return stars > 3 ? product.strength : product.weakness;
  }

  private degree(stars: number): string {
    const degree = this.any(DEGREES);
    return stars === 3 ? "" : degree;
  }

  private period(): string {
    return `${2 + zipf(10, 2, this.random)} ${this.any(PERIODS)}`;
  }

  private rareWord(): string {
    return coinedName(zipf(this.rareWords, 20, this.random));
  }

  private any(choices: string[]): string {
    return pick(choices, this.random);
  }
}

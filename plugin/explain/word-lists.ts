// What ratings cannot teach, or teach a small shop too slowly. Most lists are English: in other languages, praise and
// complaint are learned from the ratings alone.

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const PRAISE = words(`
  accurate adorable affordable amazing attractive awesome bargain beautiful beautifully best brilliant comfortable comfy
  compact convenient crisp cute delicious delighted dependable durable easily easy effective efficient elegant enjoy
  enjoyed enjoys excellent fabulous fantastic favorite favourite fine flawless flawlessly fun glad good gorgeous great
  handy happy helpful ideal impressed impressive inexpensive lightweight liked love loved lovely loves nice nicely
  outstanding perfect perfectly pleasant pleased precise quiet recommend recommended reliable rugged satisfied secure
  simple smooth smoothly solid stable sturdy stylish superb tasty terrific thrilled useful versatile well wonderful
  worth`);

/** In a pleased review these speak well of the product, though they are too weak to tell what a text reads as. */
export const MILD_PRAISE = words(`
  adjustable advertised bang better described clean clear cool decent easier easiest essential fit fits lasting lasts longer
  neat nicest powerful quality responsive rich soft strong superior value warm worked works`);

export const COMPLAINT = words(`
  annoying annoyed avoid awful awkward bad badly beware broke broken bulky cheaply complain complaint complaints con cons
  cracked crap crappy damaged dead defect defective died difficult disappointed disappointing disappointment disgusting
  dislike downside downsides drawback drawbacks fail failed fails failure fake faulty flaw flaws flimsy fragile fraud
  frustrating garbage gripe hassle hate hated horrible inaccurate issue issues junk lacking lacks leaked leaks lousy
  mediocre meh misleading nightmare noisy ok okay overpriced pathetic poor poorly pricey problem problems refund regret returned
  returning ripoff rubbish ruined sadly scam stopped suck sucks terrible trash trouble ugly unacceptable uncomfortable
  unfortunately unhappy unpleasant unreliable unstable unusable useless waste wasted weak wobbly worse worst worthless
  wrong`);

/** They turn the sense of the next few words. */
export const NEGATIONS = words(`
  no not never none nothing without hardly barely cannot can't cant don't dont doesn't doesnt didn't didnt isn't isnt
  wasn't wasnt aren't weren't won't wont wouldn't couldn't haven't hasn't
  nicht kein keine keinen nie pas jamais aucun non nunca não niet geen`);

/** A sentence with one of these is likely to hold a reservation. */
export const RESERVATIONS = words(`
  but however although though except hope hoping might should supposedly unless until wish albeit despite careful caveat suppose
  aber leider jedoch mais dommage cependant pero aunque però purtroppo maar helaas porém`);

/** A sentence that opens with one of these leans on the one before it. */
export const CONTINUATIONS = words(`
  again also and another anyway anyways besides both either especially else finally first he her here his instead lastly neither next nor not
  now or other otherwise overall plus second secondly she so still that that's thats their then therefore third those
  thus unlike well which while yes yet edit update`);

/** About the order, a seller or other reviews, not the product. */
export const SERVICE = words(`
  arrival arrive arrived arrives emailed coupon promo promotion timely courier delivered delivery ebay fedex packaged packaging postage retailer
  retailers seller sellers shipment shipped shipper shipping ships transaction usps vendor vendors walmart elsewhere local
  review reviews reviewer reviewers locally lieferung geliefert versand verkäufer livraison livré vendeur envío entrega vendedor spedizione consegna
  venditore levering bezorging verkoper`);

export const STOP_WORDS = words(`
  a about after all almost also always am an and another any anyone anything are around as at be because been before
  being between bit both bought but buy by came can could did do does doing done each either else enough especially even ever
  every everything extremely fairly far few five for four from get gets getting go goes going got had has have having he
  her here him his how i i'd i'll i'm i've if in into is it it's item its just kind least less like little lot lots
  make makes many may me might more most much must my now of off on once one ones only or other others our out over own
  pretty product quite rather really said same say seem seemed seems she should since so some something star stars
  still such super sure than that that's the their them then there there's these they they're thing things think this
  those three through to too two up us very was way we were what when where which while who why will with would yet you
  you'll you're your`);

/** Phrases about the order, a passing offer, what the reviewer was after, another product, hearsay, a wish or a chore. */
export const OFF_TOPIC = new RegExp(
  String.raw`\b(?:${[
    "[io]n time|(?:came|got it|received(?: it)?) (?:fast|quick|prompt|within|today)|(?:customer|fast|quick|speedy) service|good condition",
    "(?:fast|quick) ship|took (?:\\w+ ){1,2}(?:days|weeks)|needs to",
    String.raw`on sale|sale price|(?:lighte?n?ing|daily) deal|deals? of the|black friday|prime day|cash ?back|\d+% (?:off|back)`,
    String.raw`went to|I (?:just )?(?:needed|wanted) (?:an?|to|some\w*)\b|(?:was|been) looking|I also (?:have|tried|use|got|bought|own)|(?:was|been) told|s?he sa(?:ys|id)`,
    "would (?:have been|be) (?:nice|better)|even if|(?:much|nothing) to say|I say|you (?:will |do )?(?:need|have) to",
  ].join("|")})`,
  "i",
);

/** A sentence that has no word of `PRAISE`, and has one of these, tells of the buyer or the occasion and not of the product. */
export const PERSONAL = words(`
  bought gave gift gifts given got he her him his i i'd i'll i'm i've me mine my needed ordered our present purchased
  received she thank thanks us we we've`);

/** They are no stop words, but name no aspect of a product. */
export const NOT_ASPECTS = words(`
  again ago already amazon away back deal didn doesn don changing find found give given gave had idea keep knew know need needed
  needs new next number part people person purchase purchased purchasing put reason review reviews right second see seen
  stuff take thank thanks thought time times tried try used using want wanted went whether years
  bonus buying job surprise surprises touch
  aunt brother dad daughter friend friends grand granddaughter grandson husband mom nephew niece received sister son wife`);

/** They set the tone of a sentence, but make no highlight: "feels okay", "worth upgrading". */
export const NOT_OPINIONS = words("glad happy meh ok okay worth");
/** After a negation, they are a whole complaint: "doesn't fit", "not sturdy". */
export const FAILURES = words(`
  accurate charge comfortable connect durable fit fits function hold last reliable secure stable stick sturdy work worked
  works`);

/** Other words that end in "ly" are adverbs. */
export const NOUNS_IN_LY = words("assembly belly butterfly family jelly supply");

/** What may stand between the words of a phrase: "easy to use", "sound is very clear". */
export const LINK_WORDS = words("to for little");
/** They take "the" before their aspect: "love the design". */
export const OPINION_VERBS = words("enjoy enjoyed hate hated liked love loved loves");
export const DETERMINERS = words("a an the my your");
export const COPULAS = words("is are was were");
export const INTENSIFIERS = words("very really so pretty quite too just extremely");
/** They take an opinion with no link: "sounds great". */
export const SENSE_VERBS = words(`
  feel feels felt fit fits look looked looks perform performs run runs smell smells sound sounded sounds taste tasted
  tastes wash washes wear wears work worked works`);

/** A sentence with one of these may speak of what the reviewer was after, not of what they got. */
export const HYPOTHETICAL = words(
  "another expected hope hoped hoping if looking may might need needed should trying want wanted",
);

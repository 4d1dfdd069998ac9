// Korean writes a noun and its particles as one word. Many particles have one form after a consonant and another after
// a vowel, which tells them from a noun's own last syllable: 컵이 is 컵 with a particle, and 오이 is a cucumber.

type Test = (rest: string) => boolean;

/** Hangul syllables come in runs of 28, and the first of each has no final consonant. */
const endsInVowel: Test = (rest) => (rest.charCodeAt(rest.length - 1) - 0xac00) % 28 === 0;

const RULES: [particles: string, fits: Test][] = [
  ["으로 이랑 이나 이에요 이라고 이 은 을 과", (rest) => !endsInVowel(rest)],
  ["예요 라고 가 는 를 와", endsInVowel],
  ["입니다 에서 에게 한테 부터 까지 처럼 보다 에", () => true],
  // Many nouns of two syllables end in these.
  ["의 도 만 로 랑 들", (rest) => rest.length > 1],
];
const PARTICLES = RULES.flatMap(([particles, fits]) => particles.split(" ").map((particle) => ({ particle, fits })));

/** It repeats, since particles stack. A noun that only looks as if it had one loses it in every form. */
export function withoutParticles(word: string): string {
  for (const { particle, fits } of PARTICLES) {
    const rest = word.endsWith(particle) && word.slice(0, -particle.length);
    if (rest && fits(rest)) return withoutParticles(rest);
  }
  return word;
}

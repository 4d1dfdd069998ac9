import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Answer } from "../../../plugin/api/operations.js";
import { counted, decimal } from "../format.js";
import { scaleOf } from "./scale.js";

export type PlacedWord = Answer<"words">["words"][number] & { x: number; y: number };

interface WordMapProps {
  words: PlacedWord[];
  /** Given, the other words fade. */
  matches?: PlacedWord[];
  pointed?: PlacedWord;
  onPoint(word: PlacedWord | undefined): void;
}

// In pixels.
const HEIGHT = 620;
const MARGIN = 40;
const LETTER_WIDTH = 7;
const LINE_HEIGHT = 20;
const REACH = 30;

/** The ratings at which the colour is fully low, neutral and fully high. The outermost few do not stretch it. */
function colourStops(words: PlacedWord[]): number[] {
  const ratings = words.map(({ rating }) => rating).sort((a, b) => a - b);
  const outermost = Math.floor(0.04 * ratings.length);
  const inner = ratings.slice(outermost, ratings.length - outermost);
  return [inner[0], inner.reduce((sum, rating) => sum + rating) / inner.length, inner[inner.length - 1]];
}

export function colourScale(words: PlacedWord[]): (rating: number) => string {
  const [low, middle, high] = colourStops(words);
  return (rating) => {
    const [end, name] = rating < middle ? [low, "low"] : [high, "high"];
    const strength = Math.min(1, Math.abs((rating - middle) / (end - middle)) || 0);
    return `color-mix(in oklab, var(--${name}) ${Math.round(100 * strength)}%, var(--middle))`;
  };
}

export function WordMap({ words, matches, pointed, onPoint }: WordMapProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(900);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(frame.current as HTMLDivElement);
    return () => observer.disconnect();
  }, []);
  const acrossScale = scaleOf(
    words.map(({ x }) => x),
    MARGIN,
    width - MARGIN,
  );
  const downScale = scaleOf(
    words.map(({ y }) => y),
    MARGIN,
    HEIGHT - MARGIN,
  );
  const at = (word: PlacedWord): [number, number] => [acrossScale(word.x), downScale(word.y)];
  const [low, middle, high] = colourStops(words);

  const marks = useMemo(() => {
    const colour = colourScale(words);
    const lit = new Set(matches ?? words);
    return (
      <>
        {words.map((word) => (
          <circle
            key={word.word}
            cx={at(word)[0]}
            cy={at(word)[1]}
            r={2.5 + 1.3 * Math.log10(1 + word.reviews)}
            class={lit.has(word) ? undefined : "faded"}
            style={{ fill: colour(word.rating) }}
          />
        ))}
        {labelled([...lit], middle, at).map((word) => (
          <text key={word.word} x={at(word)[0]} y={at(word)[1] - 8}>
            {word.word}
          </text>
        ))}
      </>
    );
  }, [words, matches?.map(({ word }) => word).join(), width]);

  function point({ clientX, clientY }: PointerEvent): void {
    const { left, top } = (frame.current as HTMLDivElement).getBoundingClientRect();
    const away = (word: PlacedWord): number => Math.hypot(left + at(word)[0] - clientX, top + at(word)[1] - clientY);
    const nearest = words.reduce((best, word) => (away(word) < away(best) ? word : best));
    onPoint(away(nearest) < REACH ? nearest : undefined);
  }

  return (
    <figure class="card word-map">
      <div ref={frame} onPointerMove={point} onPointerDown={point}>
        <svg height={HEIGHT} role="img" aria-label={`A map of ${counted(words.length, "word")}`}>
          {marks}
          {pointed && <circle class="pointed" cx={at(pointed)[0]} cy={at(pointed)[1]} r={9} />}
        </svg>
        {pointed && (
          <p role="tooltip" style={{ "--x": `${at(pointed)[0]}px`, top: `${at(pointed)[1]}px` }}>
            <b>{pointed.word}</b>
            {decimal(pointed.rating, 2)} where read, in {counted(pointed.reviews, "review")}
          </p>
        )}
      </div>
      <figcaption class="hint">
        Mean rating {decimal(low, 1)} <span /> {decimal(high, 1)}
      </figcaption>
    </figure>
  );
}

/** As many labels as fit without touching, those that say most about the rating first. */
function labelled(words: PlacedWord[], middle: number, at: (word: PlacedWord) => [number, number]): PlacedWord[] {
  const interest = ({ rating, reviews }: PlacedWord): number => Math.abs(rating - middle) * Math.log(1 + reviews);
  const collide = (a: PlacedWord, b: PlacedWord): boolean =>
    Math.abs(at(a)[1] - at(b)[1]) < LINE_HEIGHT &&
    Math.abs(at(a)[0] - at(b)[0]) < (LETTER_WIDTH * (a.word.length + b.word.length + 5)) / 2;
  const chosen: PlacedWord[] = [];
  for (const word of words.toSorted((a, b) => interest(b) - interest(a))) {
    if (!chosen.some((other) => collide(word, other))) chosen.push(word);
  }
  return chosen;
}

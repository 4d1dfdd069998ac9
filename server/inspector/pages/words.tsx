import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../api.js";
import { counted, decimal } from "../format.js";
import { Empty, Loaded, useLoading } from "../loading.js";
import { Card, Heading } from "../parts/card.js";
import { useSession } from "../parts/session.js";
import { colourScale, type PlacedWord, WordMap } from "../parts/word-map.js";

const FEWEST_WORDS = 5;
const LISTED = 14;

async function placeWords(): Promise<PlacedWord[]> {
  const { words } = await ask("words", { limit: 700 });
  if (words.length < FEWEST_WORDS) return [];
  const worker = new Worker("inspector/layout.js", { type: "module" });
  const points = await new Promise<number[][]>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error("The map could not be computed"));
    worker.postMessage(words.map(({ vector }) => vector));
  }).finally(() => worker.terminate());
  return words.map((word, place) => ({ ...word, x: points[place][0], y: points[place][1] }));
}

export function Words(): VNode {
  const { id, scale } = useSession().status.current;
  return (
    <>
      <Heading title="Word map">
        TransRev's word vectors, flattened by UMAP and coloured by the mean rating of the reviews that use each word.
      </Heading>
      <Loaded from={useLoading(id, async () => (scale ? placeWords() : []))}>
        {(words) =>
          words.length === 0 ? <Empty>A map needs rated reviews with more text.</Empty> : <Explorer words={words} />
        }
      </Loaded>
    </>
  );
}

function Explorer({ words }: { words: PlacedWord[] }): VNode {
  const [sought, setSought] = useState("");
  const [pointed, setPointed] = useState<PlacedWord>();
  const colour = colourScale(words);
  const matches = sought ? words.filter(({ word }) => word.includes(sought)) : undefined;
  const byRating = (matches ?? words).toSorted((a, b) => b.rating - a.rating);
  const listed = byRating.filter((_, place) => place < LISTED / 2 || place >= byRating.length - LISTED / 2);
  return (
    <div class="atlas">
      <WordMap words={words} matches={matches} pointed={pointed} onPoint={setPointed} />
      <Card title="Words" aside={matches ? `${matches.length} of ${words.length}` : "best and worst rated"}>
        <input
          type="search"
          aria-label="Find a word"
          placeholder="Find a word"
          onInput={(event) => setSought(event.currentTarget.value.trim().toLowerCase())}
        />
        {listed.length === 0 && <Empty>None of the mapped words matches.</Empty>}
        <ul class="matches">
          {listed.map((word) => (
            <li key={word.word}>
              <button
                type="button"
                title={counted(word.reviews, "review")}
                onFocus={() => setPointed(word)}
                onPointerEnter={() => setPointed(word)}
              >
                <i style={{ background: colour(word.rating) }} />
                {word.word}
                <span class="hint">{decimal(word.rating, 2)}</span>
              </button>
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}

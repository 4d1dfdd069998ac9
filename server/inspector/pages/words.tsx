import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../api.js";
import { count, decimal } from "../format.js";
import { Empty, Loaded, useLoading } from "../loading.js";
import { Card, Heading, Tabs } from "../parts/card.js";
import { Pager, usePage } from "../parts/pager.js";
import { useChoice, useShop } from "../parts/shop.js";
import { colourScale, type PlacedWord, WordMap } from "../parts/word-map.js";

const FEWEST_WORDS = 5;
const LISTED = 13;
const ORDERS: [string, string][] = [
  ["", "Best rated"],
  ["worst", "Worst"],
];

async function placeWords(): Promise<PlacedWord[]> {
  const { words } = await ask("words", { limit: 700 });
  if (words.length < FEWEST_WORDS) return [];
  const worker = new Worker("inspector/layout.js", { type: "module" });
  const points = await new Promise<number[][]>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error("The map could not be computed"));
    worker.postMessage(words.map(({ vector }) => vector));
  }).finally(() => worker.terminate());
  return words.map((word, index) => ({ ...word, x: points[index][0], y: points[index][1] }));
}

export function Words(): VNode {
  const { id, scale } = useShop().status.current;
  return (
    <>
      <Heading title="Word map">
        TransRev's word vectors, flattened by UMAP. TransRev reads a review's title, or the start of its text if it has
        no title. A word's count and mean rating are over those alone.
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
  const order = useChoice("order") ?? "";
  const direction = order ? -1 : 1;
  const listed = (matches ?? words).toSorted(
    (a, b) => Number(b.word === sought) - Number(a.word === sought) || direction * (b.rating - a.rating),
  );
  const page = usePage(`${order} ${sought}`, LISTED);
  const rows = listed.slice(page.offset);
  return (
    <div class="atlas">
      <WordMap words={words} matches={matches} pointed={pointed} onPoint={setPointed} />
      <Card title="Words" aside={<Tabs choice="order" value={order} options={ORDERS} />}>
        <input
          type="search"
          aria-label="Find a word"
          placeholder="Find a word"
          onInput={(event) => setSought(event.currentTarget.value.trim().toLowerCase())}
        />
        {listed.length === 0 && <Empty>None of the mapped words matches.</Empty>}
        <Pager page={page} noun="words" rows={rows} total={listed.length} />
        <ul class="words">
          {rows.slice(0, LISTED).map((word) => (
            <li key={word.word}>
              <button type="button" onFocus={() => setPointed(word)} onPointerEnter={() => setPointed(word)}>
                <i style={{ background: colour(word.rating) }} />
                <b>{word.word}</b>
                <span class="hint">
                  {decimal(word.rating, 2)} in {count(word.reviews)}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}

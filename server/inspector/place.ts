import { useEffect, useState } from "preact/hooks";

/** The page and what is chosen on it. It lives in the URL's fragment, so Back works and a view can be linked to. */
interface Place {
  page: string;
  choices: URLSearchParams;
}

type Changes = Record<string, string | string[] | undefined>;

function currentPlace(): Place {
  const [page, choices] = location.hash.slice(1).split("?");
  return { page, choices: new URLSearchParams(choices) };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const update = (): void => setPlace(currentPlace());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return place;
}

/** A link that keeps every choice but those changed. */
export function linkTo(changes: Changes, page = currentPlace().page): string {
  const { choices } = currentPlace();
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of [values ?? []].flat()) choices.append(name, value);
  }
  return choices.size > 0 ? `#${page}?${choices}` : `#${page}`;
}

export function choose(changes: Changes): void {
  location.hash = linkTo(changes);
}

// The page and all that is chosen on it live in the URL's fragment, so Back works and a view can be linked to.

import { useEffect, useState } from "preact/hooks";

interface Address {
  page: string;
  choices: URLSearchParams;
}

export type Changes = Record<string, string | string[] | undefined>;

function currentAddress(): Address {
  const [page, ...choices] = location.hash.slice(1).split("?");
  return { page, choices: new URLSearchParams(choices.join("?")) };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const update = (): void => setAddress(currentAddress());
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return address;
}

/** A link that keeps every choice but those changed. */
export function linkTo(changes: Changes, page = currentAddress().page): string {
  const { choices } = currentAddress();
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of new Set([values || []].flat())) choices.append(name, value);
  }
  return choices.size > 0 ? `#${page}?${choices}` : `#${page}`;
}

export function choose(changes: Changes): void {
  location.hash = linkTo(changes);
  // The browser's own event comes later, after a refresh would have asked again for the old choices.
  dispatchEvent(new Event("hashchange"));
}

/** The change that adds values to a choice that holds several. */
export function adding(name: string, ...values: string[]): Changes {
  return { [name]: [...currentAddress().choices.getAll(name), ...values] };
}

export function removing(name: string, ...values: string[]): Changes {
  const held = currentAddress().choices.getAll(name);
  return { [name]: held.filter((value) => !values.includes(value)) };
}

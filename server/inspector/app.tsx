import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError, ask, hasKey, type Status, setKey } from "./api.js";
import { Loaded, useLoading } from "./loading.js";
import { Domains } from "./pages/domains.js";
import { Neighbours } from "./pages/neighbours.js";
import { Overview } from "./pages/overview.js";
import { Recommendations } from "./pages/recommendations.js";
import { Search } from "./pages/search.js";
import { Words } from "./pages/words.js";
import { KeyForm } from "./parts/key-form.js";
import { type Session, SessionContext } from "./parts/session.js";
import { linkTo, usePlace } from "./place.js";

const PAGES = [
  { name: "overview", label: "Overview", Page: Overview },
  { name: "recommendations", label: "Recommendations", Page: Recommendations },
  { name: "search", label: "Search", Page: Search },
  { name: "neighbours", label: "Neighbours", Page: Neighbours },
  { name: "domains", label: "Domains", Page: Domains },
  { name: "words", label: "Word map", Page: Words },
];

function App(): VNode {
  // A new key starts the inspector afresh, since any answer may now differ.
  const [keysTried, setKeysTried] = useState(0);
  function enterKey(key: string): void {
    setKey(key);
    setKeysTried(keysTried + 1);
  }
  return <Inspector key={keysTried} enterKey={enterKey} />;
}

function Inspector({ enterKey }: Pick<Session, "enterKey">): VNode {
  const { page, choices } = usePlace();
  // Asked again on each page, so that a new generation shows without a reload.
  const status = useLoading(page, () => ask("status", {}));
  const shown = PAGES.find(({ name }) => name === page) ?? PAGES[0];
  const locked = status.error instanceof ApiError && status.error.status === 401;
  return (
    <>
      <Header page={shown.name} status={status.value} />
      <main>
        {locked ? (
          <section class="card gate">
            <h1>This server needs a key</h1>
            <p class="hint">The API key shows everything but the list of users. The page forgets it on reload.</p>
            <KeyForm label="API key" onKey={enterKey} />
            {hasKey() && <p role="alert">That key was not accepted.</p>}
          </section>
        ) : (
          <Loaded from={status}>
            {(value) => (
              <SessionContext.Provider value={{ status: value, choices, enterKey }}>
                <shown.Page />
              </SessionContext.Provider>
            )}
          </Loaded>
        )}
      </main>
    </>
  );
}

function Header({ page, status }: { page: string; status?: Status }): VNode {
  return (
    <header class="masthead">
      <a class="brand" href="#overview">
        <img src="inspector/icon.svg" alt="" width={26} height={26} />
        Revector
      </a>
      <nav aria-label="Pages">
        {PAGES.map(({ name, label }) => (
          <a key={name} href={linkTo({}, name)} aria-current={name === page ? "page" : undefined}>
            {label}
          </a>
        ))}
        <a href="docs">API</a>
      </nav>
      {status && <span class="generation">{status.current.id}</span>}
    </header>
  );
}

render(<App />, document.body);

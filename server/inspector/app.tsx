import { render, type VNode } from "preact";
import { useEffect } from "preact/hooks";
import { ask, hasStatus, type Status } from "./api.js";
import { KeyForm } from "./controls/key-form.js";
import { ignoreSecondClicks, keepFocus } from "./input.js";
import { Loaded, useLoading } from "./loading.js";
import { linkTo, useAddress } from "./navigation.js";
import { Domains } from "./pages/domains.js";
import { Neighbours } from "./pages/neighbours.js";
import { Overview } from "./pages/overview.js";
import { Recommendations } from "./pages/recommendations.js";
import { Search } from "./pages/search.js";
import { Trending } from "./pages/trending.js";
import { Words } from "./pages/words.js";
import { ShopContext, type ShopInfo } from "./parts/shop.js";

const PAGES = [
  { name: "overview", label: "Overview", Page: Overview },
  { name: "recommendations", label: "Recommendations", Page: Recommendations },
  { name: "trending", label: "Trending", Page: Trending },
  { name: "search", label: "Search", Page: Search },
  { name: "neighbours", label: "Neighbours", Page: Neighbours },
  { name: "domains", label: "Domains", Page: Domains },
  { name: "words", label: "Word map", Page: Words },
];

async function loadShop(): Promise<Omit<ShopInfo, "choices">> {
  const [status, { attributes }] = await Promise.all([ask("status", {}), ask("attributes", {})]);
  return { status, attributes };
}

function Inspector(): VNode {
  const { page, choices } = useAddress();
  const shown = PAGES.find(({ name }) => name === page) ?? PAGES[0];
  // Asked again on each page, so that a new generation shows without a reload.
  const shop = useLoading("shop", loadShop, shown.name);
  useEffect(() => {
    document.title = `${shown.label} · Revector`;
  }, [shown]);
  // Once a page is up, each of its lists reports its own failure.
  const settled = shop.value ? { value: shop.value, busy: false } : shop;
  return (
    <>
      <Header page={shown.name} status={shop.value?.status} />
      <main tabIndex={-1}>
        {hasStatus(shop.error, 401) ? (
          <section class="card gate">
            <h1>This server needs a key</h1>
            <p class="hint">The API key shows everything but the list of customers. The page forgets it on reload.</p>
            <KeyForm label="API key" unlocks="status" />
          </section>
        ) : (
          <Loaded from={settled}>
            {(value) => (
              <ShopContext.Provider value={{ ...value, choices }}>
                <shown.Page />
              </ShopContext.Provider>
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
          <a key={name} href={linkTo({ item: undefined }, name)} aria-current={name === page ? "page" : undefined}>
            {label}
          </a>
        ))}
        <a href="docs">API</a>
      </nav>
      {status && (
        <span class="generation" title="The generation being served">
          {status.current.id}
        </span>
      )}
    </header>
  );
}

keepFocus();
ignoreSecondClicks();
render(<Inspector />, document.body);

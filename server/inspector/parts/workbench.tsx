import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { useWiderThan } from "./card.js";
import { type Gap, Gaps } from "./gaps.js";
import { ItemPanel } from "./item-panel.js";
import { ShopContext, useShop } from "./shop.js";

interface WorkbenchProps {
  title: string;
  /** Across the top, such as a search box. */
  lead?: ComponentChildren;
  controls: ComponentChildren;
  /** The kinds of input that this page depends on. */
  needs: Gap[];
  /** The results take the panel's column too. */
  wide?: boolean;
  /** The item that the panel's column shows until one is chosen. */
  first?: string;
  children: ComponentChildren;
}

/** The layout of every page that lists items: controls, results and the chosen item's panel. */
export function Workbench({ title, lead, controls, needs, wide, first, children }: WorkbenchProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const docked = useWiderThan(1150) && !wide;
  const shop = useShop();
  const item = shop.choices.get("item") || (docked ? first : undefined);
  // The list marks the item that the panel shows, chosen or not.
  const choices = new URLSearchParams(shop.choices);
  if (item) choices.set("item", item);
  const skip = (label: string, selector: string): VNode => (
    <button type="button" class="skip" onClick={() => frame.current?.querySelector<HTMLElement>(selector)?.focus()}>
      Skip to {label}
    </button>
  );
  return (
    <div ref={frame} class="stack">
      <h1 class="unseen">{title}</h1>
      <Gaps among={needs} />
      {lead}
      <div class={docked ? "workbench docked" : "workbench"}>
        <div class="stack controls">
          {skip("the results", ".results")}
          {controls}
        </div>
        <div class="stack results" tabIndex={-1}>
          {item && skip("the chosen item", ".item-panel")}
          <ShopContext.Provider value={{ ...shop, choices }}>{children}</ShopContext.Provider>
        </div>
        {item && <ItemPanel key={item} id={item} floating={!docked} />}
      </div>
    </div>
  );
}

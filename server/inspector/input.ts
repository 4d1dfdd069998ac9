// Page-wide handling of focus and clicks, for when a render replaces the control that the user has just used.

/** When the focused element is removed, focus goes to the card that held it, and not to the top of the page. */
export function keepFocus(): void {
  let path: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (path[0]?.isConnected || document.activeElement !== document.body) return;
    path.find((node) => node.isConnected && node.hasAttribute("tabindex"))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** The second click of a double click would land on whatever the first has put under the pointer. */
export function ignoreSecondClicks(): void {
  function ignore(event: MouseEvent): void {
    if (event.detail < 2 || !(event.target as Element).closest("a, button:not(.pager *)")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", ignore, { capture: true });
}

// Which view is shown, and what Reload and Back restore. Inputs and results are kept in the tab's
// history entries and not in the address, since they may be patients' text.

import { byId } from "./dom.js";

// A view has save() and restore(saved), and may have open(query) for what its address names.
const views = new Map();
let shown;
let hasLoaded = false;

export function startNavigation(namedViews) {
  for (const [name, view] of Object.entries(namedViews)) views.set(name, view);
  addEventListener("popstate", showEntry);
  showEntry();
}

function showEntry() {
  const [name, query] = location.hash.slice(1).split("?");
  shown = views.has(name) ? name : "sentences";
  for (const other of views.keys()) byId(`${other}-view`).hidden = other !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown}` ? "page" : null;
  const saved = history.state;
  for (const [owner, state] of Object.entries(saved ?? {})) {
    // Going back leaves the other views as they are. Loading the page fills them all.
    if (owner === shown || !hasLoaded) views.get(owner).restore(state);
  }
  hasLoaded = true;
  views.get(shown).open?.(new URLSearchParams(query), Boolean(saved));
  remember();
}

export function remember() {
  write("replaceState");
}

// For a new result, so that Back returns to the one before.
export function rememberAsNewEntry(name, hash = `#${name}`) {
  if (name === shown) write("pushState", hash);
  else remember();
}

function write(how, hash) {
  // A file is too large to copy at every keystroke in another view.
  const kept = [...views].filter(([name]) => name === shown || name !== "files");
  try {
    history[how](Object.fromEntries(kept.map(([name, view]) => [name, view.save()])), "", hash);
  } catch (error) {
    // Browsers limit an entry's size, and how often it is written. The page works without it.
    console.warn(error);
  }
}

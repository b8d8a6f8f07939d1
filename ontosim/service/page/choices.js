// The options of the menus, from what the server offers.

import { element, fill, option } from "./dom.js";

const MAIN_METHODS = {
  best: "Most accurate",
  fast: "Faster, with no neural model",
  com: "Ontologies only",
  qgram: "Spelling only",
};

export function fillMethods(select, { methods }) {
  const [standard] = methods;
  const main = methods.filter((name) => name === standard || Object.hasOwn(MAIN_METHODS, name));
  const others = methods.filter((name) => !main.includes(name));
  fill(select,
    main.map((name) => option(name, Object.hasOwn(MAIN_METHODS, name) ? `${MAIN_METHODS[name]} (${name})` : name)),
    element("optgroup", { label: "Other methods" }, others.map((name) => option(name))));
}

export function fillOntologies(select, { ontologies }, automatic) {
  fill(select, automatic && option("", automatic), Object.keys(ontologies).map((name) => option(name)));
}

export function fillMeasures(select, { measures }) {
  fill(select, measures.map(({ name }) => option(name)));
}

// A restored choice may no longer be on offer.
export function choose(select, value) {
  select.value = value;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

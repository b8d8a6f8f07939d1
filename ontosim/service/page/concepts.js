// How a concept is named and described, wherever it appears.

import { element } from "./dom.js";

export const conceptAddress = (ontology, id) => `#concept?${new URLSearchParams({ ontology, id })}`;

export const conceptLink = (ontology, { id, name }, text = name) =>
  element("a", { href: conceptAddress(ontology, id), title: `${name} (${id})` }, text);

// Enough to tell one sense from another.
export function description({ definition, parents = [] }, length = 140) {
  if (definition) return definition.length > length ? `${definition.slice(0, length).trimEnd()}…` : definition;
  return parents.length ? `Under ${parents.slice(0, 3).map((parent) => parent.name).join("; ")}` : "";
}

export const identifier = ({ id }) => element("small", { className: "id" }, id);

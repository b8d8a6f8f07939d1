// A text box that suggests concepts. A picked one is kept by its id, until the text is edited.

import { call } from "./api.js";
import { description, identifier } from "./concepts.js";
import { element, fill } from "./dom.js";

const TYPING_PAUSE_MILLISECONDS = 150;

export class TermBox {
  #input;
  #list;
  #pickedLine = element("small", { className: "picked" });
  #ontology;
  #onPick;
  #picked = null; // { id, ontology }
  #suggestions = [];
  #active = -1;
  #search = new AbortController();

  // `ontology` is a function that gives the one to suggest from, or "".
  constructor(input, ontology, onPick) {
    this.#input = input;
    this.#ontology = ontology;
    this.#onPick = onPick;
    this.#list = element("ul", { id: `${input.id}-suggestions`, className: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true });
    input.closest(".term").append(this.#list, this.#pickedLine);
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    input.setAttribute("aria-controls", this.#list.id);
    input.addEventListener("input", () => this.#typed());
    input.addEventListener("keydown", (event) => this.#pressed(event));
    input.addEventListener("blur", () => this.#close());
    input.form.addEventListener("submit", () => this.#close());
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  }

  get value() {
    return { text: this.#input.value, picked: this.#picked };
  }

  set value({ text, picked }) {
    this.#input.value = text;
    this.#setPicked(picked);
  }

  forgetPickOutside(ontology) {
    if (ontology && this.#picked?.ontology !== ontology) this.#setPicked(null);
  }

  #setPicked(picked) {
    this.#picked = picked;
    fill(this.#pickedLine, picked && `Picked: ${picked.id} in ${picked.ontology}`);
    this.#close();
  }

  #typed() {
    this.#setPicked(null);
    const { signal } = (this.#search = new AbortController());
    const prefix = this.#input.value.trim();
    if (prefix.length < 2) return;
    // A failure here costs only the suggestions. Sending the form will show its cause.
    setTimeout(() => this.#suggest(prefix, signal).catch(() => {}), TYPING_PAUSE_MILLISECONDS);
  }

  async #suggest(prefix, signal) {
    const { ontology, concepts: [names] } = await call("complete", { query: { prefix, ontology: this.#ontology() }, signal });
    const terms = names.map(({ id }) => id);
    const details = await call("lookup", { body: { terms, ontology, exact: true }, signal });
    signal.throwIfAborted();
    this.#suggestions = names.map(({ id, name }) => ({ text: name, picked: { id, ontology } }));
    fill(this.#list, names.map((concept, place) => {
      const properties = { id: `${this.#list.id}-${place}`, role: "option", onclick: () => this.#pick(place) };
      const about = description(details.concepts[place].find(({ id }) => id === concept.id) ?? {});
      return element("li", properties, concept.name, " ", identifier(concept), element("small", { className: "about" }, about));
    }));
    this.#setOpen(names.length > 0);
  }

  #pressed(event) {
    if (this.#list.hidden) return;
    const count = this.#suggestions.length;
    if (event.key === "ArrowDown") this.#activate((this.#active + 1) % count);
    else if (event.key === "ArrowUp") this.#activate((Math.max(this.#active, 0) + count - 1) % count);
    else if (event.key === "Enter" && this.#active >= 0) this.#pick(this.#active);
    else if (event.key === "Escape") this.#close();
    else return;
    event.preventDefault();
  }

  #activate(place) {
    this.#active = place;
    for (const [own, item] of [...this.#list.children].entries()) item.ariaSelected = String(own === place);
    const item = this.#list.children[place];
    this.#input.setAttribute("aria-activedescendant", item?.id ?? "");
    item?.scrollIntoView({ block: "nearest" });
  }

  #pick(place) {
    this.value = this.#suggestions[place];
    this.#onPick();
  }

  #close() {
    this.#search.abort();
    this.#setOpen(false);
  }

  #setOpen(isOpen) {
    this.#list.hidden = !isOpen;
    this.#input.ariaExpanded = String(isOpen);
    this.#activate(-1);
  }
}

import { call } from "./api.js";
import { choose, fillOntologies } from "./choices.js";
import { conceptAddress, conceptLink, description, identifier } from "./concepts.js";
import { byId, element, folded, list, note, number } from "./dom.js";
import { remember } from "./navigation.js";
import { TermBox } from "./term_box.js";
import { tooLong, View } from "./view.js";

const ITEMS_IN_VIEW = 12;
const NEAREST_BY = "lin";

export class ExploreView extends View {
  constructor(info) {
    super("concept");
    this.info = info;
    this.select = byId("concept-ontology");
    fillOntologies(this.select, info, "Any that knows it");
    this.box = new TermBox(byId("concept-term"), () => this.select.value, () => this.submit());
    this.select.addEventListener("input", () => this.box.forgetPickOutside(this.select.value));
  }

  inputs() {
    return { term: this.box.value, ontology: this.select.value };
  }

  setInputs({ term, ontology }) {
    this.box.value = term;
    choose(this.select, ontology);
  }

  fault({ term }) {
    return tooLong("The term", term.text, this.info.limits.term_characters);
  }

  address({ ontology, concept }) {
    return conceptAddress(ontology, concept.id);
  }

  // A link to a concept has made its own history entry.
  open(query) {
    const picked = { id: query.get("id"), ontology: query.get("ontology") };
    if (!picked.id || (this.result && this.address(this.result.answer) === conceptAddress(picked.ontology, picked.id))) return;
    this.show(null);
    this.status.run((signal) => this.ask({ term: { picked } }, signal), (answer) => {
      this.setInputs({ term: { text: answer.concept.name, picked }, ontology: picked.ontology });
      this.show({ inputs: this.inputs(), answer });
      remember();
    });
  }

  async ask({ term: { text, picked }, ontology: chosen }, signal) {
    const body = { terms: [picked?.id ?? text], ontology: picked?.ontology || chosen || null, exact: Boolean(picked) };
    const { ontology, taken, concepts: [[concept, ...otherSenses]] } = await call("lookup", { body, signal });
    const near = await call("nearest", { body: { terms: [concept.id], ontology, measure: NEAREST_BY }, signal });
    return { ontology, concept, otherSenses, isGuess: Object.keys(taken).length > 0, nearest: near.concepts[0] };
  }

  draw({ ontology, concept, otherSenses, isGuess, nearest }, { term }) {
    const link = (other) => conceptLink(ontology, other);
    const senses = otherSenses.map((sense) => [link(sense), " ", identifier(sense), element("small", { className: "about" }, description(sense))]);
    const relations = (concept.relations ?? []).filter(({ inverse }) => !inverse);
    return [
      isGuess && note(`“${term.text}” is no exact name in ${ontology}, so this is a guess.`),
      element("h3", { className: "concept" }, concept.name, " ", identifier({ id: `${concept.id} in ${ontology}` })),
      concept.definition && element("p", {}, concept.definition),
      element("div", { className: "columns" },
        group("Parents", concept.parents.map(link), "None"),
        group("Children", concept.children.map(link), "None"),
        group(`Nearest, by ${NEAREST_BY}`, nearest.map((other) => [link(other), " ", element("small", {}, number(other.score))]), "None"),
        group("Other senses", senses),
        group("Also called", concept.synonyms),
        group("Relations", relations.map(({ relation, name }) => `${relation.replaceAll("_", " ")}: ${name}`))),
    ];
  }
}

function group(title, items, whenEmpty) {
  if (!items.length && !whenEmpty) return null;
  const more = items.slice(ITEMS_IN_VIEW);
  return element("div", { role: "group", ariaLabel: title },
    element("h4", {}, title),
    items.length ? list(items.slice(0, ITEMS_IN_VIEW)) : note(whenEmpty),
    more.length > 0 && folded(`${more.length} more`, list(more)));
}

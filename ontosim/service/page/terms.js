import { call } from "./api.js";
import { choose, fillMeasures, fillOntologies } from "./choices.js";
import { conceptLink, description, identifier } from "./concepts.js";
import { byId, element, folded, linkButton, list, note, number, score, table, warning } from "./dom.js";
import { remember } from "./navigation.js";
import { TermBox } from "./term_box.js";
import { tooLong, View } from "./view.js";

const RIVALS_IN_VIEW = 3;
const RIVALS_SECONDS = 10;

export class TermsView extends View {
  constructor(info) {
    super("terms");
    this.info = info;
    fillOntologies(byId("ontology"), info, "Any that knows both");
    fillMeasures(byId("measure"), info);
    this.boxes = ["term-a", "term-b"].map((id) => new TermBox(byId(id), () => ontologyOf(this.inputs()), () => this.edited()));
    byId("ontology").addEventListener("input", () => this.boxes.forEach((box) => box.forgetPickOutside(byId("ontology").value)));
    byId("measure").addEventListener("change", () => this.result && this.form.requestSubmit());
  }

  inputs() {
    return { terms: this.boxes.map((box) => box.value), ontology: byId("ontology").value, measure: byId("measure").value };
  }

  setInputs({ terms, ontology, measure }) {
    for (const [side, box] of this.boxes.entries()) box.value = terms[side];
    choose(byId("ontology"), ontology);
    choose(byId("measure"), measure);
  }

  fault({ terms: [a, b] }) {
    const limit = this.info.limits.term_characters;
    return tooLong("Term A", a.text, limit) ?? tooLong("Term B", b.text, limit);
  }

  async ask(inputs, signal) {
    const pairs = [inputs.terms.map(({ text, picked }) => picked?.id ?? text)];
    const body = { pairs, ontology: ontologyOf(inputs) || null, measure: inputs.measure, explain: true };
    const answer = await call("concepts", { body, signal });
    const { ontology, notices, explanations: [reasons] } = answer;
    const guesses = new Map(Object.entries(answer.taken));
    const sides = await Promise.all(inputs.terms.map(({ text }, side) =>
      readings(text, reasons.concepts[side], guesses.get(pairs[0][side]), ontology, signal)));
    return { ontology, notices, reasons, sides, pairs, scores: { [inputs.measure]: answer.scores[0] } };
  }

  show(result) {
    super.show(result);
    if (result) this.addOtherScores(result.answer);
  }

  // These come afterwards, since a measure may have a model to load, or may fail by itself.
  addOtherScores({ pairs, ontology, scores }) {
    for (const [measure, cell] of this.scoreCells) {
      if (measure in scores) continue;
      call("concepts", { body: { pairs, ontology, measure } }).then((answer) => {
        scores[measure] = answer.scores[0];
        cell.replaceChildren(number(scores[measure], 4));
        remember();
      }, (error) => cell.replaceChildren(element("span", { title: error.message }, "none")));
    }
  }

  draw({ ontology, notices, reasons, sides, scores }, { terms, measure }) {
    const about = this.info.measures.find(({ name }) => name === measure);
    return [
      score(reasons.score.toFixed(4), `by ${measure} (${range(about)}), in ${ontology}`),
      notices.map((text) => note(text)),
      element("div", { className: "two" }, sides.map((own, side) => this.taken(own, terms[side].text, side, ontology))),
      element("div", { className: "two" },
        element("div", {}, reasons.parts?.length ? partsTable(reasons.parts) : drawing(reasons, ontology, measure)),
        this.measuresTable(scores, measure)),
    ];
  }

  taken({ concept, confidence, rivals }, text, side, ontology) {
    const pick = ({ id }) => {
      this.boxes[side].value = { text, picked: { id, ontology } };
      this.boxes[1 - side].forgetPickOutside(ontology);
      this.form.requestSubmit();
    };
    const items = rivals.map((rival) => [
      linkButton(rival.name, () => pick(rival)), " ", identifier(rival), element("small", { className: "about" }, description(rival, 90)),
    ]);
    const more = items.slice(RIVALS_IN_VIEW);
    return element("div", { className: "taken" },
      concept
        ? element("p", {}, `“${text}” was taken for `, conceptLink(ontology, concept), " ", identifier(concept), element("small", { className: "about" }, description(concept)))
        : element("p", {}, `“${text}” is no concept in ${ontology}, so only its words were compared.`),
      confidence !== null && warning(`That is a guess, with a confidence of ${Math.round(100 * confidence)}%.`),
      items.length > 0 && [note("Or take:"), list(items.slice(0, RIVALS_IN_VIEW), "rivals")],
      more.length > 0 && folded(`${more.length} more`, list(more, "rivals")));
  }

  measuresTable(scores, shown) {
    const showInstead = (name) => {
      byId("measure").value = name;
      this.form.requestSubmit();
    };
    this.scoreCells = new Map();
    const rows = this.info.measures.map((measure) => {
      const { name, summary } = measure;
      this.scoreCells.set(name, element("span", {}, name in scores ? number(scores[name], 4) : "…"));
      const label = name === shown ? element("strong", {}, name) : linkButton(name, () => showInstead(name));
      return [label, this.scoreCells.get(name), range(measure), element("small", {}, summary)];
    });
    return table("measures", ["Measure", "Score", "Range"], rows);
  }
}

// A picked concept has a meaning only in its own ontology.
const ontologyOf = ({ terms, ontology }) => ontology || (terms.find(({ picked }) => picked)?.picked.ontology ?? "");

const range = ({ low, high }) => (high === null ? `${low} up` : `${low} to ${high.toLocaleString("en")}`);

// The concept that was taken for a text, and the others that the text could mean.
async function readings(text, concept, guess, ontology, signal) {
  const lookUp = (terms) => call("lookup", { body: { terms, ontology, exact: true }, signal }).then(({ concepts }) => concepts.flat());
  // The score stands without either: the text may be no exact name, and the mapper may be indexing.
  const [senses, candidates] = await Promise.all([
    lookUp([text]).catch(() => []),
    call("map", { body: { terms: [text], ontology }, signal, seconds: RIVALS_SECONDS })
      .then(({ mappings }) => mappings[0].candidates, () => guess?.rivals ?? []),
  ]);
  const ids = new Set([concept, ...candidates].filter(Boolean).map(({ id }) => id));
  for (const { id } of senses) ids.delete(id);
  const all = [...senses, ...(await lookUp([...ids]))].map(({ id, name, definition, parents }) => ({ id, name, definition, parents }));
  return {
    concept: all.find(({ id }) => id === concept?.id) ?? null,
    confidence: guess?.confidence ?? null,
    rivals: all.filter(({ id }) => id !== concept?.id),
  };
}

function drawing({ ancestor, path }, ontology, measure) {
  if (!ancestor) return note("These concepts have no common ancestor.");
  const top = path.findIndex((step) => step.id === ancestor.id);
  // A node whose id is in brackets only joins an ontology's trees, and is no concept to explore.
  const node = (concept) => element("div", { className: "node" }, concept.id.startsWith("(") ? concept.name : conceptLink(ontology, concept), identifier(concept));
  const descent = (steps, ariaLabel) => element("ol", { ariaLabel }, steps.map((step) => element("li", {}, node(step))));
  return element("figure", { className: "path" },
    node(ancestor),
    descent(path.slice(0, top).reverse(), "Down to term A"),
    descent(path.slice(top + 1), "Down to term B"),
    element("figcaption", {}, `How ${measure} joins them, with the common ancestor on top`));
}

function partsTable(parts) {
  const rows = parts.map(({ name, value, contribution, detail }) => [
    [name, element("small", { className: "about" }, detail)], number(value), number(contribution),
  ]);
  return table("parts", ["Evidence", "Value", "Added"], rows);
}

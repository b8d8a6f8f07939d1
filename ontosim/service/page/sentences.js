import { call } from "./api.js";
import { choose, fillMethods } from "./choices.js";
import { conceptLink } from "./concepts.js";
import { byId, element, folded, note, number, score, table, warning } from "./dom.js";
import { tooLong, View } from "./view.js";

// The scale of BIOSSES, on which these two methods are fitted.
const ON_RATING_SCALE = ["best", "fast"];
const RATINGS = ["different topics", "the same topic", "some details shared", "roughly equivalent", "equivalent"];

export class SentencesView extends View {
  constructor(info) {
    super("sentences");
    this.info = info;
    this.boxes = [byId("sentence-a"), byId("sentence-b")];
    fillMethods(byId("method"), info);
    this.form.addEventListener("input", () => this.fitBoxes());
    addEventListener("resize", () => this.fitBoxes());
  }

  inputs() {
    return { texts: this.boxes.map((box) => box.value), method: byId("method").value };
  }

  setInputs({ texts, method }) {
    for (const [side, box] of this.boxes.entries()) box.value = texts[side];
    choose(byId("method"), method);
  }

  open() {
    this.fitBoxes();
  }

  fitBoxes() {
    for (const box of this.boxes) {
      box.style.height = "";
      if (box.scrollHeight) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
    }
  }

  fault({ texts: [a, b] }) {
    const limit = this.info.limits.text_characters;
    return tooLong("Sentence A", a, limit) ?? tooLong("Sentence B", b, limit);
  }

  async ask({ texts, method }, signal) {
    const scored = await call("sentences", { body: { pairs: [texts], method, explain: true }, signal });
    // A store may have nothing to link to, and the score stands without it.
    const linked = await call("link", { body: { texts }, signal })
      .catch((error) => ({ mentions: [[], []], failure: `Concepts are not marked. ${error.message}` }));
    return { ...scored, mentions: linked.mentions, notices: [...scored.notices, linked.failure].filter(Boolean) };
  }

  draw({ scores: [value], range, method, conflicts: [conflicts], explanations: [reasons], mentions, notices }, { texts }) {
    const meaning = ON_RATING_SCALE.includes(method) && !conflicts.length && `: about “${RATINGS[Math.round(value)]}”`;
    const withUnits = everyPart(reasons).filter((part) => part.units && part.matches);
    const compared = withUnits.findLast((part) => part.unit_kind === "concepts") ?? withUnits[0];
    return [
      score(value.toFixed(2), `of ${range[1]}, by ${method}${meaning || ""}`),
      conflicts.map(({ kind, a, b }) => warning(`Conflict (${kind.replaceAll("_", " ")}): “${a}” against “${b}”`)),
      !conflicts.length && note("No conflict was found. That does not prove that the sentences agree: only some kinds are looked for."),
      notices.map((text) => note(text)),
      element("div", { className: "two" }, texts.map((text, side) => marked(text, mentions[side]))),
      compared && matches(compared),
      unmatched(reasons, compared),
      !compared && reasons.shared_words && element("p", {}, `Shared words: ${reasons.shared_words.join(", ") || "none"}`),
      reasons.features && folded("What each feature added", featureTable(reasons)),
    ];
  }
}

const everyPart = (reasons) => [reasons, ...(reasons.features ?? []).flatMap(everyPart)];

function marked(text, mentions) {
  const characters = [...text]; // the server counts code points, not UTF-16 units
  const parts = [];
  let done = 0;
  for (const { start, end, ids, names, ontologies, context = [] } of mentions) {
    if (start < done) continue;
    const link = conceptLink(ontologies[0], { id: ids[0], name: names[0] }, characters.slice(start, end).join(""));
    const tags = context.map((tag) => element("small", { className: "context" }, tag.replaceAll("_", " ")));
    parts.push(characters.slice(done, start).join(""), element("mark", {}, link), tags);
    done = end;
  }
  return element("p", { className: "marked" }, parts, characters.slice(done).join(""));
}

function matches({ units, unit_kind: kind, matches: found }) {
  const rows = found.map((match) => [
    units[0][match.a].text, units[1][match.b].text, number(match.similarity), reason(match, units[0][match.a], kind),
  ]);
  return [
    element("h3", {}, "Matches"),
    rows.length ? table("matches", ["In A", "In B", "Score", "Why"], rows) : note("None"),
  ];
}

function unmatched({ statements }, compared) {
  const sides = statements?.unmatched ?? compared?.unmatched.map((places, side) => places.map((place) => compared.units[side][place]));
  return sides && element("div", { className: "two" }, sides.map((own, side) =>
    note(`${statements ? "Said only" : "Unmatched"} in ${"AB"[side]}: ${own.map(({ text }) => text).join(", ") || "nothing"}`)));
}

const labelled = (concept) => `${concept.name} (${concept.id})`;

function reason(match, unit, kind) {
  if (match.path?.length > 1) return `${match.by}: ${match.path.map((step) => step.name).join(" – ")}`;
  if (match.path?.length) return `${match.by}: both are ${labelled(match.ancestor)}`;
  if (match.by !== "same unit") return match.by;
  return kind === "concepts" && unit.concepts.length ? `both are ${labelled(unit.concepts[0])}` : "the same word";
}

function featureTable({ features, intercept, sum, adjustment, score: total }) {
  const rows = features.map((f) => [f.method, number(f.score), number(f.weight), number(f.contribution)]);
  if (intercept) rows.push(["to start with", "", "", number(intercept)]);
  const rescaled = (adjustment?.before ?? total) - sum;
  if (Math.abs(rescaled) >= 0.005) rows.push(["to bring onto the scale", "", "", number(rescaled)]);
  if (adjustment) rows.push([`for a ${adjustment.reason}`, "", "", number(adjustment.change)]);
  return table("features", ["Feature", "Score", "Weight", "Added"], rows);
}

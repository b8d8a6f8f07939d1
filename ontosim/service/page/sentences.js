import { call } from "./api.js";
import { byId, element, number, table, warning } from "./dom.js";

export async function compareSentences() {
  const texts = [byId("sentence-a").value, byId("sentence-b").value];
  const answer = await call("sentences", { pairs: [texts], method: byId("method").value, explain: true });
  const [reasons] = answer.explanations;
  const nodes = [
    element("p", { className: "score" }, element("strong", {}, answer.scores[0].toFixed(2)),
      `of ${answer.range[1]}, by ${answer.method}`),
    ...answer.conflicts[0].map(({ kind, a, b }) => warning(`Conflict (${kind}): “${a}” against “${b}”`)),
  ];
  const withUnits = everyPart(reasons).filter((part) => part.units);
  const compared = withUnits.findLast((part) => part.unit_kind === "concepts") ?? withUnits[0];
  if (compared) nodes.push(...unitNodes(texts, compared));
  else if (reasons.shared_words) nodes.push(element("p", {}, `Shared words: ${reasons.shared_words.join(", ") || "none"}`));
  if (reasons.features) nodes.push(element("h3", {}, "What each feature added"), featureTable(reasons));
  return nodes;
}

const everyPart = (reasons) => [reasons, ...(reasons.features ?? []).flatMap(everyPart)];

function unitNodes(texts, { units, unit_kind: kind, matches, unmatched }) {
  const marked = texts.map((text, side) => highlighted(text, kind === "concepts" ? units[side] : []));
  const rows = matches.map((match) => [
    units[0][match.a].text, units[1][match.b].text, number(match.similarity), reason(match, units[0][match.a], kind),
  ]);
  const left = unmatched.map((places, side) => element("p", {}, element("small", {},
    `Unmatched in ${"AB"[side]}: ${places.map((place) => units[side][place].text).join(", ") || "nothing"}`)));
  return [
    element("div", { className: "two" }, ...marked),
    element("h3", {}, "Matches"),
    table(["In A", "In B", "Score", "Why"], rows),
    element("div", { className: "two" }, ...left),
  ];
}

const labelled = (concept) => `${concept.name} (${concept.id})`;

function reason(match, unit, kind) {
  if (match.path?.length > 1) return `${match.by}: ${match.path.map((step) => step.name).join(" – ")}`;
  if (match.path) return `${match.by}: both are ${labelled(match.ancestor)}`;
  if (match.by !== "same unit") return match.by;
  return kind === "concepts" && unit.concepts.length ? `both are ${labelled(unit.concepts[0])}` : "the same word";
}

function highlighted(text, units) {
  const characters = [...text]; // the server counts code points, not UTF-16 units
  const parts = [];
  let done = 0;
  for (const { start, end, concepts } of units.filter((unit) => unit.concepts.length)) {
    const mark = element("mark", { title: labelled(concepts[0]) }, characters.slice(start, end).join(""));
    parts.push(characters.slice(done, start).join(""), mark);
    done = end;
  }
  return element("p", {}, ...parts, characters.slice(done).join(""));
}

function featureTable({ features, intercept, sum, score }) {
  const rows = features.map((f) => [f.method, number(f.score), number(f.weight), number(f.contribution)]);
  if (intercept) rows.push(["to start with", "", "", number(intercept)]);
  if (Math.abs(score - sum) >= 0.005) rows.push(["to keep within the scale", "", "", number(score - sum)]);
  return table(["Feature", "Score", "Weight", "Added"], rows);
}

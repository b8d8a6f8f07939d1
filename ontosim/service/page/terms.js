import { call } from "./api.js";
import { byId, element, number, table, warning } from "./dom.js";

export async function compareTerms(measures) {
  const request = { pairs: [[byId("term-a").value, byId("term-b").value]], ontology: byId("ontology").value || null };
  const first = await call("concepts", { ...request, explain: true });
  const answers = await Promise.all(measures.map((measure) => call("concepts", { ...request, measure })));
  const scores = table([`Measure, in ${first.ontology}`, "Score"], measures.map((m, i) => [m, number(answers[i].scores[0], 4)]));
  return [
    ...Object.entries(first.taken).map(([term, c]) => warning(`“${term}” was taken for ${c.name} (${c.id}).`)),
    element("div", { className: "two" }, scores, drawing(first.explanations[0])),
  ];
}

function drawing({ ancestor, path }) {
  if (!ancestor) return element("p", {}, "They have no common ancestor.");
  const top = path.findIndex((step) => step.id === ancestor.id);
  const node = ({ id, name }) => element("div", { className: "node" }, name, element("small", {}, id));
  const descent = (steps, ariaLabel) => element("ol", { ariaLabel }, ...steps.map((step) => element("li", {}, node(step))));
  return element("figure", { className: "path" },
    node(ancestor),
    descent(path.slice(0, top).reverse(), "Down to term A"),
    descent(path.slice(top + 1), "Down to term B"),
    element("figcaption", {}, "The shortest path, with the common ancestor on top"));
}

export function offerCompletions(input) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const prefix = input.value;
      if (prefix.trim().length < 2) return;
      // A failure here only costs the hints; submitting the form will show its cause.
      const answer = await call("complete", null, { prefix, ontology: byId("ontology").value }).catch(() => null);
      if (answer && input.value === prefix) {
        input.list.replaceChildren(...answer.concepts[0].map(({ id, name }) => element("option", { value: name, label: id })));
      }
    }, 150);
  });
}

import { call } from "./api.js";
import { byId, element, onSubmit, showIn } from "./dom.js";
import { acceptDrops, scoreFile } from "./files.js";
import { compareSentences } from "./sentences.js";
import { compareTerms, offerCompletions } from "./terms.js";

let measures = [];

function options(names, kind = "") {
  return names.map((name) => {
    const option = element("option", { value: name }, name);
    option.dataset.kind = kind;
    return option;
  });
}

async function start() {
  const info = await call("info");
  byId("access").hidden = true;
  measures = info.measures;
  byId("method").replaceChildren(...options(info.methods));
  byId("ontology").replaceChildren(element("option", { value: "" }, "any that knows both"), ...options(Object.keys(info.ontologies)));
  byId("file-method").replaceChildren(
    element("optgroup", { label: "Sentences, by" }, ...options(info.methods, "sentences")),
    element("optgroup", { label: "Terms, by" }, ...options(measures, "terms")));
  byId("credits").replaceChildren(...Object.entries(info.ontologies).map(
    ([name, { version, licence }]) => element("div", {}, `${name} ${version}: ${licence}`)));
  return [];
}

onSubmit("token-form", "start-result", start);
onSubmit("sentences-form", "sentences-result", compareSentences);
onSubmit("terms-form", "terms-result", () => compareTerms(measures));
onSubmit("file-form", "file-result", scoreFile);
offerCompletions(byId("term-a"));
offerCompletions(byId("term-b"));
acceptDrops(byId("drop"));
showIn("start-result", start);

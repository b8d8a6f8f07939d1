import { call, server, setToken } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { ExploreView } from "./explore.js";
import { FilesView } from "./files.js";
import { startNavigation } from "./navigation.js";
import { SentencesView } from "./sentences.js";
import { Status } from "./status.js";
import { TermsView } from "./terms.js";

const FIRST_LOAD_SECONDS = 15;
const status = new Status(byId("start-status"));
let hasStarted = false;

async function load(signal) {
  const options = { signal, seconds: FIRST_LOAD_SECONDS };
  return { ...(await call("info", options)), measures: await call("measures", options) };
}

function start(info) {
  byId("access").hidden = true;
  if (hasStarted) return;
  hasStarted = true;
  const credits = Object.entries(info.ontologies).map(([name, { version, licence }]) => `${name} ${version}: ${licence}`);
  fill(byId("credits"), credits.map((credit) => element("div", {}, credit)));
  startNavigation({
    sentences: new SentencesView(info),
    terms: new TermsView(info),
    concept: new ExploreView(info),
    files: new FilesView(info),
  });
}

server.addEventListener("locked", () => {
  byId("access").hidden = false;
  byId("token").focus();
});
byId("token").addEventListener("input", () => status.clearError());
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  status.run(load, start);
});
status.run(load, start);

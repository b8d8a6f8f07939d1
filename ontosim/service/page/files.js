import { call } from "./api.js";
import { byId, element } from "./dom.js";

let downloadAddress;

export async function scoreFile() {
  const [file] = byId("file").files;
  const { kind } = byId("file-method").selectedOptions[0].dataset;
  const answer = await call("files", file, {
    kind,
    [kind === "terms" ? "measure" : "method"]: byId("file-method").value,
    ontology: byId("ontology").value,
    name: file.name.slice(-200),
    columns: byId("columns").value,
    sheet: byId("sheet").value,
  });
  URL.revokeObjectURL(downloadAddress);
  // Without a byte-order mark, Excel reads CSV in the system's old encoding.
  downloadAddress = URL.createObjectURL(new Blob(["\ufeff", answer.csv], { type: "text/csv" }));
  const download = `${file.name.replace(/\..*/, "")}-scores.csv`;
  return [
    element("p", {}, element("a", { href: downloadAddress, download }, `Download the scores of ${answer.rows} rows`)),
    element("ul", {}, ...answer.notes.map((note) => element("li", {}, note))),
  ];
}

export function acceptDrops(zone) {
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    byId("file").files = event.dataTransfer.files;
    byId("file-form").requestSubmit();
  });
}

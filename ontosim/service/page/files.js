// A file is first previewed as the server would read it. Starting sends the settings as shown.

import { answers, call, Failure } from "./api.js";
import { choose, fillMeasures, fillMethods, fillOntologies } from "./choices.js";
import { byId, counted, element, fill, folded, list, note, option, table, warning } from "./dom.js";
import { remember } from "./navigation.js";
import { View } from "./view.js";

const NOTICES_IN_VIEW = 6;
const SETTINGS = ["kind", "sheet", "delimiter", "header", "column-a", "column-b", "ontology", "measure", "method"];
// Changing one of these changes how the file is read, so what follows it is guessed again.
const READING_ORDER = ["sheet", "delimiter", "header", "kind"];
const menu = (setting) => byId(`file-${setting}`);

export class FilesView extends View {
  file = null; // { name, bytes, chosenAt }
  onDisk = null; // the browser's File, which a reload loses
  preview = null;
  isPreviewAwaited = false;
  chosenByUser = new Set();
  downloadAddress = null;

  constructor(info) {
    super("files");
    this.info = info;
    fillOntologies(menu("ontology"), info, "The server’s default");
    fillMeasures(menu("measure"), info);
    fillMethods(menu("method"), info);
    byId("file").addEventListener("change", ({ target }) => {
      this.take(target.files[0]);
      target.value = ""; // or choosing the same file again would go unnoticed
    });
    this.form.addEventListener("change", ({ target }) => this.changed(target.id.replace("file-", "")));
    this.acceptDrops();
  }

  // Anywhere on the page, or the browser would leave it to open the file.
  acceptDrops() {
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      byId("drop").classList.add("over");
    });
    addEventListener("dragleave", () => byId("drop").classList.remove("over"));
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      byId("drop").classList.remove("over");
      location.hash = "#files";
      if (event.dataTransfer.files.length === 1) this.take(event.dataTransfer.files[0]);
      else this.status.showError("Drop one file at a time.");
    });
  }

  take(onDisk) {
    if (!onDisk) return;
    // An edited copy of the same file keeps the job that was chosen for it.
    const earlier = onDisk.name === this.file?.name && this.preview?.names.length ? { preview: this.preview, inputs: this.inputs() } : null;
    this.setFile(null, null);
    const limit = this.info.limits.body_bytes;
    if (onDisk.size > limit) {
      this.status.showError(`${onDisk.name} is over the limit of ${limit / 1e6} MB here. Split it, or use the command line.`);
      return;
    }
    this.status.run(async (signal) => {
      const file = { name: onDisk.name, bytes: await bytesOf(onDisk), chosenAt: Date.now() };
      const kept = earlier && (await previewOf(file, queryOf(earlier.inputs), signal));
      const stillFits = kept && JSON.stringify(kept.names) === JSON.stringify(earlier.preview.names);
      return [file, stillFits ? kept : await previewOf(file, {}, signal)];
    }, ([file, preview]) => {
      this.onDisk = onDisk;
      this.setFile(file, preview);
    });
  }

  changed(setting) {
    this.chosenByUser.add(setting);
    if (!READING_ORDER.includes(setting)) {
      this.drawPreview();
      return;
    }
    const chosen = queryOf(this.inputs());
    const settled = READING_ORDER.slice(0, READING_ORDER.indexOf(setting) + 1);
    settled.push(...["kind", "ontology"].filter((name) => this.chosenByUser.has(name)));
    const query = Object.fromEntries(settled.map((name) => [name, chosen[name]]));
    this.isPreviewAwaited = byId("file-start").disabled = true;
    this.status.run((signal) => previewOf(this.file, query, signal), (preview) => this.setFile(this.file, preview));
  }

  setFile(file, preview) {
    const isNew = file !== this.file;
    if (isNew) this.chosenByUser.clear();
    this.isPreviewAwaited = false;
    this.fillMenus(file, preview);
    if (preview?.problem && isNew) {
      for (const setting of ["kind", "delimiter", "header"]) menu(setting).value = ""; // none was guessed
    }
    if (preview) {
      const [a = "", b = ""] = preview.columns;
      this.setInputs({ ...preview, ontology: preview.ontology ?? "", "column-a": a, "column-b": b });
    }
    this.markIfStale();
    remember();
  }

  fillMenus(file, preview) {
    Object.assign(this, { file, preview });
    this.form.hidden = !file;
    fill(byId("file-name"), file && `${file.name}, as it was at ${new Date(file.chosenAt).toLocaleTimeString()}`);
    fill(menu("sheet"), preview?.sheets.map((name) => option(name)));
    for (const side of ["column-a", "column-b"]) {
      fill(menu(side), option("", "Choose…"), preview?.names.map((name, place) => option(place + 1, name || `(column ${place + 1})`)));
    }
  }

  inputs() {
    const shown = SETTINGS.filter((setting) => this.applies(setting));
    return { chosenAt: this.file?.chosenAt, ...Object.fromEntries(shown.map((setting) => [setting, menu(setting).value])) };
  }

  setInputs(inputs) {
    for (const setting of SETTINGS) {
      if ((inputs[setting] ?? null) !== null) choose(menu(setting), String(inputs[setting]));
    }
    this.drawPreview();
  }

  applies(setting) {
    const kind = menu("kind").value;
    const conditions = {
      sheet: this.preview?.sheets.length > 0,
      delimiter: this.preview?.format === "delimited",
      header: !this.preview?.has_keys,
      "column-b": kind !== "map",
      ontology: kind !== "sentences",
      measure: kind === "terms",
      method: kind === "sentences",
    };
    return conditions[setting] ?? true;
  }

  drawPreview() {
    if (!this.preview) return;
    for (const setting of SETTINGS) {
      menu(setting).closest("label").hidden = menu(setting).disabled = !this.applies(setting);
    }
    const { names, rows, size, questions, notices, problem } = this.preview;
    const drawn = table("preview", names, rows);
    const { "column-a": a, "column-b": b } = this.inputs();
    for (const column of [a, b].filter(Boolean)) {
      for (const cell of drawn.querySelectorAll(`tr > :nth-child(${column})`)) cell.classList.add("chosen");
    }
    fill(byId("file-preview"),
      problem && warning(problem),
      questions.map((text) => warning(text)),
      names.length > 0 && [
        element("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: "The first rows" }, drawn),
        note(size > rows.length ? `The first ${rows.length} of ${counted(size, "row")}.` : `${counted(size, "row")}.`),
      ],
      notices.map((text) => note(text)));
    byId("file-start").disabled = Boolean(problem) || this.isPreviewAwaited;
  }

  fault({ "column-a": a, "column-b": b }) {
    return a && a === b ? "Choose two different columns." : null;
  }

  async ask(inputs, signal) {
    const { file, onDisk } = this;
    if (onDisk) await bytesOf(onDisk); // which fails once the file has been edited
    const query = { ...queryOf(inputs), name: file.name.slice(-200) };
    for await (const answer of answers("files/results", { body: file.bytes, query, signal })) {
      signal.throwIfAborted();
      if ("content" in answer) return { ...answer, name: file.name };
      this.status.showProgress(`${answer.done.toLocaleString("en")} of ${counted(answer.rows, "row")}`, answer.done, answer.rows);
    }
    throw new Failure("The server stopped before it had finished.", { isPassing: true });
  }

  // Each entry would hold a copy of the file, so a new result replaces the last.
  accept(result) {
    this.show(result);
    remember();
  }

  draw({ name, ending, content, notices, names, first_rows: firstRows }, { kind }) {
    URL.revokeObjectURL(this.downloadAddress);
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    this.downloadAddress = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    const download = `${name.replace(/(\.[^.]*)?(\.gz)?$/, "")}-${kind === "map" ? "concepts" : "scores"}${ending}`;
    const more = notices.slice(NOTICES_IN_VIEW);
    return [
      element("p", {}, element("a", { className: "button", href: this.downloadAddress, download }, `Download ${download}`)),
      element("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: "The first results" }, table("preview", names, firstRows)),
      list(notices.slice(0, NOTICES_IN_VIEW), "notices"),
      more.length > 0 && folded(`${more.length} more`, list(more, "notices")),
    ];
  }

  save() {
    return { ...super.save(), file: this.file, preview: this.preview };
  }

  restore(saved) {
    if (this.file) return; // Back never swaps the file in hand for an earlier one
    this.fillMenus(saved.file, saved.preview);
    super.restore(saved);
  }
}

const bytesOf = (onDisk) => onDisk.arrayBuffer().catch(() => {
  throw new Failure(`${onDisk.name} has changed or cannot be read. Choose it again; your settings are kept.`);
});

const previewOf = (file, query, signal) =>
  call("files/preview", { body: file.bytes, query: { ...query, name: file.name.slice(-200) }, signal });

function queryOf({ chosenAt, "column-a": a, "column-b": b, ...others }) {
  return { ...others, columns: [a, b].filter(Boolean).join(",") };
}

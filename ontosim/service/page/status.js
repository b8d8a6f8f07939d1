// The line under a form: work in progress, or why it failed. It runs one piece of work at a time.

import { server } from "./api.js";
import { element, fill, linkButton, note, warning } from "./dom.js";

const SLOW_SECONDS = 8;

export class Status {
  #place;
  #running = null;
  #isPassing = false;

  constructor(place) {
    this.#place = place;
    server.addEventListener("answered", () => this.#isPassing && this.clearError());
  }

  // `work` gets a signal. `use` gets its outcome, unless it was cancelled or other work followed.
  async run(work, use) {
    this.cancel();
    const running = (this.#running = new AbortController());
    this.showProgress("Working…");
    const slow = setTimeout(() => this.#place.querySelector(".waiting")?.append(" This is slower than usual. The first use of an ontology or a model can take a minute."), SLOW_SECONDS * 1000);
    running.signal.addEventListener("abort", () => clearTimeout(slow));
    let outcome;
    try {
      outcome = await work(running.signal);
    } catch (error) {
      if (running.signal.aborted) return;
      this.showError(error.message, error.isPassing && [" ", linkButton("Try again", () => this.run(work, use))]);
      this.#isPassing = error.isPassing;
      return;
    }
    if (running.signal.aborted) return;
    this.cancel();
    use(outcome);
  }

  cancel() {
    this.#running?.abort();
    this.#running = null;
    this.#isPassing = false;
    fill(this.#place);
  }

  showProgress(text, value, max) {
    // The button stays in place from one step to the next, or a click could miss it.
    if (!this.#place.querySelector("progress")) {
      fill(this.#place, note(element("progress", {}), element("span", {}), linkButton("Cancel", () => this.cancel())));
    }
    Object.assign(this.#place.querySelector("span"), { textContent: text, className: max ? "" : "waiting" });
    if (max) Object.assign(this.#place.querySelector("progress"), { max, value });
  }

  showError(...children) {
    this.cancel();
    fill(this.#place, Object.assign(warning(children), { role: "alert" }));
  }

  clearError() {
    if (!this.#running) this.cancel();
  }
}

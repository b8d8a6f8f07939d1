// A form and its result. The result remembers its inputs, and is marked once they are edited.

import { byId, element, fill } from "./dom.js";
import { remember, rememberAsNewEntry } from "./navigation.js";
import { Status } from "./status.js";

// A subclass supplies inputs(), setInputs(inputs), ask(inputs, signal) and draw(answer, inputs).
export class View {
  result = null;

  constructor(name) {
    this.name = name;
    this.form = byId(`${name}-form`);
    this.status = new Status(byId(`${name}-status`));
    this.form.addEventListener("input", () => this.edited());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  // Why these inputs cannot be sent, if there is a reason.
  fault(inputs) {
    return null;
  }

  address(answer) {
    return `#${this.name}`;
  }

  edited() {
    const fault = this.fault(this.inputs());
    if (fault) this.status.showError(fault);
    else this.status.clearError();
    this.markIfStale();
    remember();
  }

  submit() {
    const inputs = this.inputs();
    const fault = this.fault(inputs);
    if (fault) this.status.showError(fault);
    else this.status.run((signal) => this.ask(inputs, signal), (answer) => this.accept({ inputs, answer }));
  }

  accept(result) {
    const isFirst = !this.result && this.address(result.answer) === (location.hash || `#${this.name}`);
    if (!isFirst && this.result) {
      // The entry that is left behind shows its own inputs again, not those typed since.
      this.leaving = this.result.inputs;
      remember();
      this.leaving = null;
    }
    this.show(result);
    if (isFirst) remember();
    else rememberAsNewEntry(this.name, this.address(result.answer));
  }

  show(result) {
    this.result = result;
    const stale = element("p", { className: "stale-mark" }, "Out of date: the input has changed since this result.");
    fill(byId(`${this.name}-result`), result && [stale, element("div", {}, this.draw(result.answer, result.inputs))]);
    this.markIfStale();
  }

  markIfStale() {
    const isStale = Boolean(this.result) && JSON.stringify(this.result.inputs) !== JSON.stringify(this.inputs());
    byId(`${this.name}-result`).classList.toggle("stale", isStale);
  }

  save() {
    return { inputs: this.leaving ?? this.inputs(), result: this.result };
  }

  restore({ inputs, result }) {
    this.status.cancel();
    this.setInputs(inputs);
    this.show(result);
  }
}

export function tooLong(name, text, limit) {
  const length = [...text].length; // the server counts code points, not UTF-16 units
  if (length <= limit) return null;
  return `${name} has ${length.toLocaleString("en")} characters, and the limit is ${limit.toLocaleString("en")}. Shorten it.`;
}

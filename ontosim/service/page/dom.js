// Every string reaches the page through these, as a text node, so markup in it stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const warning = (text) => element("p", { className: "warning" }, text);

export const number = (value, places = 2) =>
  element("span", { className: "number" }, value.toFixed(places));

export function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const head = element("thead", {}, row("th", headings));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("div", { className: "scroll" }, element("table", {}, head, body));
}

// Shows what `work` returns, or its error. A slow answer never replaces a newer one.
export async function showIn(id, work) {
  const place = byId(id);
  const waiting = element("p", {}, "Working…");
  place.replaceChildren(waiting);
  let nodes;
  try {
    nodes = await work();
  } catch (error) {
    nodes = [warning(error.message)];
  }
  if (waiting.isConnected) place.replaceChildren(...nodes);
}

export function onSubmit(formId, resultId, work) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    showIn(resultId, work);
  });
}

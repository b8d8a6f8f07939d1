// Every string reaches the page through these, as a text node, so markup in it stays text.

export const byId = (id) => document.getElementById(id);

// A child may be a node, a string or a list of them. A false or missing one is left out.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const element = (tag, properties, ...children) =>
  fill(Object.assign(document.createElement(tag), properties), children);

export const warning = (...children) => element("p", { className: "warning" }, children);

export const note = (...children) => element("p", { className: "note" }, children);

export const number = (value, places = 2) => element("span", { className: "number" }, value.toFixed(places));

export const linkButton = (text, onclick) => element("button", { type: "button", className: "link", onclick }, text);

export const option = (value, text = value) => element("option", { value }, text);

export const list = (items, className = "") =>
  element("ul", { className }, items.map((item) => element("li", {}, item)));

export const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), children);

export const score = (value, ...words) => element("p", { className: "score" }, element("strong", {}, value), words);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function table(className, headings, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const head = element("thead", {}, row("th", headings));
  const body = element("tbody", {}, rows.map((cells) => row("td", cells)));
  return element("table", { className }, head, body);
}

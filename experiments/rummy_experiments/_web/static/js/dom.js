// Building the page. Text only ever becomes text nodes, so no name can become markup.

function built(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element, from a tag with its classes, such as "div.seat.mover". */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = built(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace what an element holds. The keyboard's focus stays on whatever has the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A button, which the key `shortcut` presses too. */
export function button(label, onclick, { shortcut, kind = "plain", ...attributes } = {}) {
  const keys = { "aria-keyshortcuts": shortcut };
  const hint = shortcut?.length === 1 && h("kbd", { "aria-hidden": "true" }, shortcut);
  return h(`button.button.${kind}`, { type: "button", onclick, ...keys, ...attributes }, h("span", {}, label), hint);
}

export const link = (label, href, kind = "plain") => h(`a.button.${kind}`, { href }, label);

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** Give a `select` these [value, label] pairs, and choose the first of `wanted` that is among them. */
export function offer(select, pairs, ...wanted) {
  fill(
    select,
    pairs.map(([value, label]) => h("option", { value }, label)),
  );
  const values = pairs.map(([value]) => String(value));
  select.value = wanted.map(String).find((value) => values.includes(value)) ?? values[0];
  return select;
}

/** Show a refusal, or with nothing, clear it. */
export const notice = (...text) => fill(document.querySelector("#notice"), text);

export function setHeader(title, facts = []) {
  document.title = title ? `${title} · Rummy Lab` : "Rummy Lab";
  fill(
    document.querySelector("#heading"),
    title && h("h1", {}, title),
    facts.map((fact) => h("span.fact", {}, fact)),
  );
}

export const setTools = (...tools) => fill(document.querySelector("#tools"), tools);

export const number = (value) => String(Math.round(value * 100) / 100).replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + number(value);

// The lobby's house rules: a control for each option of the game, built from the server's table of options.

import { button, fill, h, offer } from "./dom.js";

export class HouseRules {
  #usual = {}; // the chosen game's options, each at its preset's value
  #optional = []; // those of them that may be left unset
  #summary = h("summary");
  #controls = h("div.options");
  #unused = h("p.quiet");
  #reset = button("Reset house rules", () => this.#clear(), { kind: "subtle" });

  /** `typed` is the text of each changed option. It is kept through every change of game, until it is reset. */
  constructor(schemas, typed, onChange) {
    Object.assign(this, { schemas, typed, onChange });
    const open = Object.keys(typed).length > 0;
    this.element = h("details", { open }, this.#summary, this.#controls, this.#unused, this.#reset);
    this.#describe();
  }

  /** The changes that apply to the chosen game, each as key=value. */
  get changes() {
    const differs = ([name, text]) => name in this.#usual && text !== String(this.#usual[name] ?? "none");
    return Object.entries(this.typed)
      .filter(differs)
      .map((change) => change.join("="));
  }

  show(usual, optional = this.#optional) {
    this.#usual = usual;
    this.#optional = optional;
    fill(
      this.#controls,
      Object.keys(usual).map((name) => this.#option(name)),
    );
    this.#describe();
  }

  /** A refusal from the server, with the option under the label that it has here. */
  reworded(message) {
    return message.replace(/^Option (\w+)/, (whole, name) => this.schemas[name]?.title ?? whole);
  }

  #option(name) {
    const { title, description } = this.schemas[name];
    const control = this.#control(name);
    control.setAttribute("aria-describedby", `help-${name}`);
    const help = h("p.help", { id: `help-${name}` }, description);
    return h("div.option", { "data-option": name }, h("label", {}, h("span", {}, title), control), help);
  }

  #control(name) {
    const [schema, usual] = [this.schemas[name], String(this.#usual[name] ?? "none")];
    const value = this.typed[name] ?? usual;
    const set = (text) => {
      if (text === usual) delete this.typed[name];
      else this.typed[name] = text;
      this.#describe();
      this.onChange();
    };
    if (schema.type === "boolean") {
      const oninput = ({ target }) => set(String(target.checked));
      return h("input", { name, type: "checkbox", role: "switch", checked: value === "true", oninput });
    }
    if (schema.enum) {
      const pairs = schema.enum.map((choice) => [choice, String(choice).replaceAll("-", " ")]);
      return offer(h("select", { name, oninput: ({ target }) => set(target.value) }), pairs, value);
    }
    const blank = this.#optional.includes(name) ? "none" : usual;
    const oninput = ({ target }) => set(target.value.trim() || blank);
    const inputmode = schema.type === "number" ? "decimal" : "numeric";
    return h("input", { name, value: value === "none" ? "" : value, placeholder: blank, inputmode, oninput });
  }

  #describe() {
    const changed = this.changes.map((change) => change.split("=")[0]);
    const unused = Object.keys(this.typed).filter((name) => !(name in this.#usual) && name in this.schemas);
    const titles = (names) => names.map((name) => this.schemas[name].title).join(", ");
    fill(this.#summary, "House rules", changed.length > 0 && h("em.tag", {}, `${changed.length} changed`));
    fill(this.#unused, unused.length > 0 && `Kept for other games, as this one has no such rule: ${titles(unused)}.`);
    this.#reset.hidden = !Object.keys(this.typed).length;
    for (const option of this.#controls.children) {
      option.classList.toggle("changed", changed.includes(option.dataset.option));
    }
  }

  #clear() {
    this.typed = {};
    this.show(this.#usual);
    this.onChange();
  }
}

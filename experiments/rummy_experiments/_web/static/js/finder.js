// Finding hands of a record by agent, ending and score.

import { closeDialogs, showDialog } from "./dialogs.js";
import { button, field, fill, h, offer, signed } from "./dom.js";

const ORDERS = [
  ["played", "as played"],
  ["lowest", "lowest score first"],
  ["highest", "highest score first"],
];

/**
 * `filter` is the search to begin with, and `onFilter` hears of each change to it.
 * `addressOf(row)` is the link to a hand that was found, and `current` is the number of the hand on the table.
 */
export async function showFinder({ api, id, current, filter, onFilter, addressOf }) {
  const path = `replays/${id}/hands`;
  const { agents, endings } = await api.get(path);
  const list = (name, pairs) => offer(h("select", { name }), pairs, filter[name]);
  const limit = (name) => h("input", { name, type: "number", step: "any", value: filter[name], placeholder: "any" });
  const form = h(
    "form.fields",
    { oninput: () => search(), onsubmit: (event) => event.preventDefault() },
    field("Agent", list("agent", [["", "any"], ...agents.map((name) => [name, name])])),
    field("Ending", list("ending", [["", "any"], ...endings.map(({ ending, label }) => [ending, label])])),
    field("Order", list("order", ORDERS)),
    field("Score at least", limit("least")),
    field("Score at most", limit("most")),
  );
  const [count, rows] = [h("p.quiet", { role: "status" }), h("ul.found")];
  const more = button("Show more", () => search(rows.children.length), { hidden: true });
  let latest;

  function found(row) {
    const link = { href: addressOf(row), onclick: closeDialogs, "aria-current": row.hand === current && "true" };
    const cells = [h("b", {}, `Hand ${row.hand}`), h("span", {}, `${row.agent}: ${row.label}`)];
    return h("li", {}, h("a", link, cells, row.score !== null && h("span.points", {}, signed(row.score))));
  }

  async function search(start = 0) {
    const asked = (latest = Object.fromEntries([...new FormData(form)].filter(([, value]) => value)));
    onFilter(asked);
    const answer = await api.get(path, { ...asked, start }).catch((error) => ({ error, count: 0, hands: [] }));
    if (asked !== latest) return;
    fill(rows, start > 0 && [...rows.children], answer.hands.map(found));
    fill(count, answer.error?.message ?? `${answer.count.toLocaleString("en")} hand${answer.count === 1 ? "" : "s"}`);
    more.hidden = rows.children.length >= answer.count;
  }

  showDialog("Find hands", [form, count, rows, more]).classList.add("finder");
  await search();
}

// Cards slide from where they were to where they are.

const still = matchMedia("(prefers-reduced-motion: reduce)");

function survey(root) {
  return [...root.querySelectorAll("[data-card]")].map((element) => ({
    element,
    card: element.dataset.card,
    zone: element.closest("[data-zone]")?.dataset.zone,
    box: element.getBoundingClientRect(),
  }));
}

/** Redraw `root`. A card that was not in sight comes from the stock if it is in a hand, or else from the mover. */
export function withMotion(root, redraw) {
  if (still.matches) return redraw();
  const before = new Set(survey(root));
  const [stock, mover] = [".stock .stack", ".to-move"].map((part) => root.querySelector(part)?.getBoundingClientRect());
  redraw();
  const claim = (fits) => {
    const found = [...before].find(fits);
    before.delete(found);
    return found?.box;
  };
  const after = survey(root).filter(({ zone }) => zone);
  const stayed = after.map((now) => claim((was) => was.card === now.card && was.zone === now.zone));
  after.forEach(({ element, card, zone, box }, at) => {
    const uncovered = zone === "Discards" && element.nextSibling;
    const unseen = uncovered ? box : zone.startsWith("seat") ? stock : mover;
    const from = stayed[at] ?? claim((was) => was.card === card) ?? unseen ?? box;
    const [x, y] = [from.x - box.x, from.y - box.y];
    if (x || y) element.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration: 240, easing: "ease-out" });
  });
}

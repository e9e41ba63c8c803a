// Stepping through a recorded hand, with what an agent makes of each moment.

import { beliefGrids } from "./beliefs.js";
import { prose } from "./cards.js";
import { button, field, fill, h, link, offer, setHeader, setTools } from "./dom.js";
import { felt, spread } from "./felt.js";
import { withMotion } from "./motion.js";
import { panel, pilePanel, storyPanel, valueList } from "./panels.js";

const AUTOPLAY_MS = 700;

/** Runs `job` one at a time. Calls that come meanwhile become a single run afterwards. */
function coalesced(job) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}

export async function replay({ main, api, signal, id, hand, query }) {
  const path = `replays/${id}/${hand}`;
  const [first, agents] = await Promise.all([api.get(path), api.get(`${path}/agents`)]);
  const [table, values, beliefs, log] = [h("div.felt"), h("div"), h("div"), h("div.log")];
  let scene, timer;

  const oninput = () => refresh();
  const slider = h("input", {
    type: "range",
    max: first.steps,
    value: query.get("step") ?? 0,
    "aria-label": "Move",
    oninput,
  });
  const counter = h("output");
  const seat = offer(
    h("select", { oninput }),
    first.seats.map(({ name }, at) => [at, name]),
    query.get("seat"),
  );
  const faceUp = h("input", { type: "checkbox", checked: query.get("face_up") === "true", oninput });
  const names = [["", "none"], ...agents.map(({ name }) => [name, name])];
  const agent = offer(h("select", { oninput }), names, query.get("agent"));
  const settings = () => ({ step: slider.value, seat: seat.value, face_up: faceUp.checked, agent: agent.value });

  const refresh = coalesced(async () => {
    const asked = settings();
    scene = { ...(await api.get(path, asked)), asked };
    history.replaceState(null, "", `#/replay/${id}/${hand}?${new URLSearchParams(asked)}`);
    const coming = scene.coming
      ? `Next, by ${scene.seats[scene.mover].name}: ${scene.coming.label}`
      : "The record stops here.";
    const own = [h("p.question", {}, prose(coming)), spread(scene.seats[scene.seat].hand)];
    withMotion(table, () => fill(table, felt(scene, { own })));
    table.dataset.moment = asked.step;
    fill(counter, `${asked.step} / ${scene.steps}`);
    fill(log, storyPanel(scene), pilePanel(scene));
    for (const part of [values, beliefs]) part.setAttribute("aria-busy", "true");
    analyse();
  });

  // A seat's view must not show another's values, which would give that hand away.
  const analyse = coalesced(async () => {
    const shown = scene;
    const { step, face_up, agent } = shown.asked;
    const wanted = agent && shown.mover !== null;
    const subject = face_up ? shown.mover : shown.seat;
    const put = (part, content) => {
      if (shown !== scene) return;
      fill(part, content);
      part.removeAttribute("aria-busy");
    };
    if (!wanted) return [values, beliefs].forEach((part) => put(part));
    const chances = await api.get(`${path}/beliefs`, { step, seat: subject });
    put(beliefs, panel(`${shown.seats[subject].name}'s beliefs, in %`, beliefGrids(shown, subject, chances)));
    if (shown !== scene) return;
    const theirs = h("p.quiet", {}, "Another seat is to move. Turn all cards up to see its values.");
    const opinion = subject === shown.mover && (await api.post(`${path}/values`, { step, agent }));
    put(values, panel(`${agent}'s values`, opinion ? opinionOf(opinion, shown.coming) : theirs));
  });

  const goTo = (step) => {
    slider.value = step;
    refresh();
  };
  const stepBy = (steps) => goTo(slider.valueAsNumber + steps);
  const autoplay = button("Play", () => setPlaying(!timer), { shortcut: "P", kind: "primary" });
  function setPlaying(playing) {
    clearInterval(timer);
    const tick = () => (slider.valueAsNumber < first.steps ? stepBy(1) : setPlaying(false));
    timer = playing ? setInterval(tick, AUTOPLAY_MS) : null;
    fill(autoplay.firstChild, playing ? "Pause" : "Play");
  }
  signal.addEventListener("abort", () => setPlaying(false));

  const stepper = (sign, label, shortcut, onclick) =>
    button(sign, onclick, { shortcut, "aria-label": label, title: label });
  const transport = h(
    "div.transport",
    {},
    stepper("«", "Start", "Home", () => goTo(0)),
    stepper("‹", "Back", "ArrowLeft", () => stepBy(-1)),
    autoplay,
    stepper("›", "Forward", "ArrowRight", () => stepBy(1)),
    stepper("»", "End", "End", () => goTo(first.steps)),
    slider,
    counter,
  );
  const chooser = h("input", { type: "number", min: 0, max: first.hands - 1, value: hand, required: true });
  chooser.onchange = () => {
    const kept = new URLSearchParams({ ...settings(), step: 0 });
    if (chooser.reportValidity()) location.hash = `#/replay/${id}/${chooser.valueAsNumber}?${kept}`;
  };
  const controls = h(
    "div.fields",
    {},
    field(`Hand, 0 to ${(first.hands - 1).toLocaleString("en")}`, chooser),
    field("Seat", seat),
    field("Ask an agent", agent),
    h("label.check", {}, faceUp, "All cards up"),
  );

  setHeader(first.game, first.facts);
  setTools(link("Download", `api/${path}/record`));
  const side = h("aside", {}, panel("Replay", h("p.quiet", {}, first.title), controls), values, beliefs, log);
  fill(main, h("div.room", {}, h("div.stage", {}, table, transport), side));
  await refresh();
}

function opinionOf({ choice, values, played_out }, coming) {
  const tags = ({ action }) =>
    [action === coming?.action && "played", action === choice.action && "its pick"].filter(Boolean);
  if (!values.length) return h("p", {}, "It gives no values. Its pick: ", prose(choice.label));
  const source = played_out
    ? "Points, from playing each move out with it in every seat."
    : "Its own estimates, in points.";
  return [valueList(values, tags), h("p.quiet", {}, source)];
}

// Playing a game. Every move on offer comes from the server, which also says what picked cards would make.

import { prose } from "./cards.js";
import { button, fill, h, link, notice, offer, setHeader, setTools } from "./dom.js";
import { felt } from "./felt.js";
import { Hand, ORDERS, walkHand } from "./hand.js";
import { withMotion } from "./motion.js";
import { panel, pilePanel, scorePanel, storyPanel, valueList } from "./panels.js";

const PACES = { slow: 1400, steady: 600, instant: 0 };
const SHORTCUTS = {
  ...{ draw: "D", take: "T", pass: "P", discard: "X", knock: "K", "big-gin": "B" },
  ...{ "lay-down": "L", layoff: "O", swap: "S", "may-i": "M", allow: "A", kentucky: "K" },
};
const BOLD = ["knock", "big-gin", "lay-down", "kentucky"];

export async function play({ main, api, signal, id }) {
  const table = new Table(api, `games/${id}`, signal);
  const scene = await api.get(table.path);
  fill(main, h("div.room", {}, table.felt, table.side, table.spoken));
  addEventListener("keydown", walkHand, { signal });
  table.show(scene);
}

class Table {
  felt = h("div.felt");
  side = h("aside");
  spoken = h("p.unseen", { "aria-live": "polite" });
  hand = new Hand();
  pace = offer(
    h("select", { "aria-label": "Pace", "data-key": "pace", onchange: () => (localStorage.pace = this.pace.value) }),
    Object.keys(PACES).map((pace) => [pace, `${pace} pace`]),
    localStorage.pace,
    "steady",
  );

  constructor(api, path, signal) {
    Object.assign(this, { api, path, signal });
  }

  show(scene) {
    Object.assign(this, { scene, readings: [], advice: null, busy: false });
    this.hand.deal(scene);
    setHeader(scene.game, scene.facts);
    this.setTools(scene.scores.length + Boolean(scene.failure));
    fill(this.spoken, prose([scene.story.at(-1), scene.question ?? scene.showdown?.headline].join(" ")));
    this.draw();
    if (scene.showdown) this.felt.querySelector(".primary").focus({ preventScroll: true });
    else if (scene.mover !== scene.seat && !scene.over) {
      setTimeout(() => this.signal.aborted || this.change("agent-move"), PACES[this.pace.value]);
    }
  }

  /** One change at a time. If another tab has moved the game on, catch up with it. */
  async change(request, body) {
    if (this.busy) return;
    this.busy = true;
    try {
      this.show(await this.api.post(`${this.path}/${request}`, { ...body, moment: this.scene.moment }));
    } catch (error) {
      this.busy = false;
      if (error.status !== 409) throw error;
      this.show(await this.api.get(this.path));
    }
  }

  move = ({ action }) => this.change("move", { action });

  pick = async (slots) => {
    this.hand.toggle(slots);
    const { picked, aside } = this.hand;
    this.readings = [];
    this.draw();
    if (picked.length < 3) return;
    const selection = { cards: picked.map((slot) => slot.card), aside: aside.map((meld) => meld.words) };
    const readings = await this.api.post(`${this.path}/melds`, selection).catch((error) => {
      if (error.status !== 400) throw error;
      return [{ refusal: error.message }];
    });
    if (picked === this.hand.picked) this.redraw(() => (this.readings = readings));
  };

  async hint() {
    const { scene } = this;
    if (this.advice) return;
    this.redraw(() => (this.advice = []));
    let advice = null;
    try {
      advice = await this.api.post(`${this.path}/hint`);
    } finally {
      if (scene === this.scene) this.redraw(() => (this.advice = advice));
    }
  }

  async showRules() {
    const text = h("pre", {}, await this.api.get(`${this.path}/rules`));
    const dialog = h(
      "dialog",
      { onclose: () => dialog.remove() },
      text,
      button("Close", () => dialog.close()),
    );
    this.felt.after(dialog);
    dialog.showModal();
  }

  /** Only when there is another hand on record, so as not to close a list that is open. */
  setTools(recorded) {
    if (recorded === this.recorded) return;
    this.recorded = recorded;
    const rules = button("Rules", () => this.showRules());
    const replay = link("Replay", `#/replay/${this.scene.id}/${recorded - 1}`);
    setTools(this.pace, rules, recorded > 0 && [replay, link("Download", `api/${this.path}/record`)]);
  }

  redraw(change) {
    change();
    this.draw();
  }

  /** The moves that need no card from the hand, and those of the one card picked. */
  get open() {
    return this.scene.moves.filter((move) => !move.card || move.kind === "kentucky" || move.card === this.hand.single);
  }

  /** What a click does on a part of the table at which these moves are aimed. */
  aim(fits) {
    const moves = this.open.filter(fits);
    if (moves.length > 1) return () => notice("It can go there in more than one way: choose a button.");
    return moves.length ? () => this.move(moves[0]) : null;
  }

  draw() {
    const { scene } = this;
    const next = scene.over
      ? link("New game", "#/", "primary")
      : button("Next hand", () => this.change("next-hand"), { shortcut: "N", kind: "primary" });
    const parts = {
      own: this.own(),
      buttons: next,
      onStock: this.aim((move) => move.kind === "draw"),
      onPile: this.aim((move) => ["take", "discard", "may-i"].includes(move.kind)),
      onMeld: (place) => this.aim((move) => move.place === place),
    };
    withMotion(this.felt, () => fill(this.felt, felt(scene, parts)));
    this.felt.dataset.moment = scene.moment;
    fill(this.side, this.advicePanel(), scorePanel(scene), storyPanel(scene), pilePanel(scene));
  }

  own() {
    const { scene, hand } = this;
    const picking = scene.question && scene.phase === "discard";
    return [
      h("p.question", { class: !scene.question && !scene.over && "thinking" }, prose(this.question())),
      h(
        "div.actions",
        {},
        this.open.map((move) => this.moveButton(move)),
        this.meldButtons(),
        this.aids(),
      ),
      hand.draw(picking ? this.pick : null, this.advice?.[0]?.card),
    ];
  }

  question() {
    const { scene, hand, readings } = this;
    if (scene.failure) return `The game is over: ${scene.failure}`;
    if (!scene.question) return scene.mover === null ? "" : `${scene.seats[scene.mover].name} to move`;
    if (readings.length && readings.every((reading) => reading.refusal)) {
      const reason = readings[0].refusal.replace(/^cannot meld[^:]*: /, "");
      return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
    }
    if (hand.aside.length && !readings.length) return "Pick the cards of the next meld.";
    if (hand.picked.length === 2) return "Pick a third card for a meld, or just one to play.";
    return this.advice?.length ? `Hint: ${this.advice[0].label}.` : scene.question;
  }

  moveButton(move) {
    const leaves = this.scene.family === "knocking" && "leaves" in move && h("small", {}, `leaves ${move.leaves}`);
    return button([prose(move.label), leaves], () => this.move(move), {
      shortcut: SHORTCUTS[move.kind],
      kind: BOLD.includes(move.kind) ? "primary" : "move",
      "data-key": move.action,
      "data-action": move.action,
    });
  }

  /** Picked cards go down at once if they may. Toward an opening or a contract, they can wait for more. */
  meldButtons() {
    const { hand } = this;
    const readings = this.readings.filter(({ cards, refusal }) => cards && (!refusal || !this.scene.opened));
    return readings.map((reading) => {
      const cards = reading.cards.join(" ");
      const options = { shortcut: "M", "data-meld": cards };
      if (!reading.refusal) {
        const label = `Meld ${cards}${hand.aside.length ? " with those set aside" : ""}`;
        return button(prose(label), () => this.move(reading), { ...options, kind: "primary" });
      }
      const setAside = () => {
        hand.setAside(reading.cards);
        this.readings = [];
      };
      return button(prose(`Set aside ${cards}`), () => this.redraw(setAside), { ...options, kind: "move" });
    });
  }

  aids() {
    const { hand } = this;
    const putBack = () => {
      hand.clear();
      this.readings = [];
    };
    const order = ORDERS[(ORDERS.indexOf(hand.order) + 1) % ORDERS.length];
    const sort = () => this.redraw(() => (hand.order = order));
    const begun = hand.picked.length > 1 || hand.aside.length > 0;
    return [
      begun && button("Put back", () => this.redraw(putBack), { shortcut: "Escape", kind: "subtle" }),
      this.scene.question && button("Hint", () => this.hint(), { shortcut: "H", kind: "subtle", "data-key": "hint" }),
      button("Sort", sort, { shortcut: "R", kind: "subtle", title: `Sort by ${order}`, "data-key": "sort" }),
    ];
  }

  advicePanel() {
    if (!this.advice) return null;
    if (!this.advice.length) return panel("Hint", h("p.quiet.thinking", {}, "Playing each move out"));
    return panel("Hint: points to expect", valueList(this.advice));
  }
}

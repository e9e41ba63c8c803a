// Typing in a game that was played with real cards. The text stays in this browser until it is replaced.

import { Refusal } from "./api.js";
import { showDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";

const EXAMPLE = `game: gin-standard
totals: 85 60      # leave this line out for a lone hand

hand: 7H 8H 9H KS KD 2C 3C AD 2S QD
upcard: 5D
me: pass
Ann: take, discard 9C
me: draw KC, discard 2C
Ann: draw, discard 4H
me: draw 2D, discard QD
Ann: draw, knock
Ann: shows 5D 5S 5H TC JC QC 8S 9S TS 4D
`;

export const transcriptButton = (api) => button("Type in a real game…", () => showTranscript(api));

function showTranscript(api) {
  const text = h("textarea", { "aria-label": "The game", spellcheck: "false", autocapitalize: "none" });
  text.value = localStorage.transcript || EXAMPLE;
  text.oninput = () => (localStorage.transcript = text.value);
  const problem = h("p.problem", { role: "alert" });
  async function send() {
    try {
      const { id } = await api.upload(new File([text.value], "Your game"));
      location.hash = `#/replay/${id}/0?review`;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(problem, `${error.message}.`);
      selectLine(text, error.message.match(/, line (\d+)/)?.[1]);
    }
  }
  const help =
    "Give your own cards, and then each turn as you saw it. Begin each further hand with its own hand: line. With more " +
    "than two players, add players: me, Ann, Ben. Empty the box to get the example back.";
  const actions = h("div.actions", {}, button("Review", send, { kind: "primary" }));
  showDialog("A game with real cards", h("div.transcript", {}, h("p.quiet", {}, help), text, problem, actions));
}

function selectLine(text, number) {
  if (!number) return;
  const lines = text.value.split("\n").slice(0, number);
  const end = lines.join("\n").length;
  text.focus();
  text.setSelectionRange(end - lines.at(-1).length, end);
}

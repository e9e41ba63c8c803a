// Dialogs. Each has its Close button at the top, so that a long one opens at its beginning.

import { button, h } from "./dom.js";

export function showDialog(title, content, closeLabel = "Close") {
  closeDialogs();
  const closer = button(closeLabel, () => dialog.close(), { autofocus: true });
  const top = h("div.dialog-top", {}, h("h2", {}, title), closer);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, top, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

/** Run `act` only if the person presses the button named `label`. */
export function confirmFirst(question, warning, label, act) {
  const agree = () => {
    closeDialogs();
    return act();
  };
  showDialog(
    question,
    [h("p", {}, warning), h("div.actions", {}, button(label, agree, { kind: "primary" }))],
    "Cancel",
  );
}

/** A button that lists the screen's keys. `rows()` gives each as [keys, what they do]. */
export function keysButton(rows) {
  const row = ([keys, meaning]) => [h("dt", {}, keys), h("dd", {}, meaning)];
  const shared = [
    ["?", "Show this list"],
    ["Esc", "Close a dialog or a message"],
  ];
  const show = () => showDialog("Keys", h("dl.keys", {}, [...rows(), ...shared].map(row)));
  return button("Keys", show, { shortcut: "?", class: "needs-keyboard" });
}

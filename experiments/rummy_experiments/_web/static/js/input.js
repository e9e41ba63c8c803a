// Clicks and keys on every screen. One gesture is one action, and a key presses the button that names it.

import { notice } from "./dom.js";

const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
let lastClick;

/** The browser counts a mouse's clicks, but not every browser counts taps. */
function isSecondClick(event) {
  const last = lastClick;
  if (event.detail === 0 || event.timeStamp === last?.timeStamp) return false; // from a key, or passed on by a label
  lastClick = event;
  if (event.detail > 1) return true;
  if (event.pointerType !== "touch" || !last) return false;
  const near = Math.hypot(event.screenX - last.screenX, event.screenY - last.screenY) < DOUBLE_TAP.pixels;
  return near && event.timeStamp - last.timeStamp < DOUBLE_TAP.milliseconds;
}

/** The second half of a double click would land on whatever the first half has put there. */
function onClick(event) {
  if (!isSecondClick(event) || event.target.closest("[data-repeats]")) return notice();
  event.preventDefault();
  event.stopPropagation();
}

/** A list, a slider or a number that has been entered has no use for our keys, even while it has the focus. */
function isTyping({ target }) {
  if (!target.matches("input")) return false;
  return target.type === "text" || (target.type === "number" && target.value !== target.defaultValue);
}

/** Whether a key is meant for the table. */
export const isShortcut = (event) =>
  !(isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"));

export const keyName = ({ key }) => (key.length === 1 ? key.toUpperCase() : key);

function onKey(event) {
  const key = keyName(event);
  if (event.repeat && key === "Enter") return event.preventDefault(); // it would press each button that gets the focus
  if (key === "Escape") {
    notice();
    const dialog = document.querySelector("dialog[open]");
    if (dialog) return dialog.close();
  }
  const target = isShortcut(event) && document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat || target.matches("[data-repeats]")) target.click();
}

export function listen() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey);
}

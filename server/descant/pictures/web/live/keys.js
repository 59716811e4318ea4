// From key presses to commands, and keys as the user reads them.
import { COMMANDS, perform } from "./commands.js";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const PRINTED = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Mod: IS_MAC ? "Cmd" : "Ctrl",
  Alt: IS_MAC ? "Option" : "Alt",
};
const BY_KEY = new Map(COMMANDS.flatMap((command) => command.keys.map((key) => [key, command])));

export const printed = (keys) => keys.replace(/\w+/g, (key) => PRINTED[key] ?? key);

function nameOf(event) {
  const { key, code, shiftKey, altKey } = event;
  const hasMod = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  // Shift and Alt are how some keyboards reach a sign.
  if (/^[!-~]$/.test(key) && !/[a-z]/i.test(key)) return hasMod ? `Mod+${key}` : key;
  // A keyboard with other letters has the Latin ones in their usual places.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  const name = letter ?? (key === " " ? "Space" : key);
  return [hasMod && "Mod", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

export function listenToKeys(app) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.target.closest("input, select, dialog")) return;
    const name = nameOf(event);
    if (event.target.closest("button") && ["Space", "Enter"].includes(name)) return;
    const command = BY_KEY.get(name);
    if (!command) return;
    event.preventDefault();
    if (app.pointer.isDragging) {
      if (name === "Escape") app.pointer.cancel();
    } else if (name === "Escape" && app.question.isOpen) {
      app.question.answer(undefined);
    } else if (command.held || !event.repeat) {
      perform(app, command, { repeats: event.repeat });
    }
  });
}

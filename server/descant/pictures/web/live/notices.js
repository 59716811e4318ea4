// Descant's messages, in full: one about the roll, one about the last action, one about the sound.
import { html, worded } from "../elements.js";
import { icon } from "./icons.js";

export class Notices {
  element = html("div", { class: "notices", role: "status" });
  #lines = new Map();

  constructor() {
    for (const topic of ["roll", "action", "sound"]) {
      const line = { text: html("p"), message: "", dismissed: "" };
      line.element = html("div", { hidden: "" }, line.text);
      this.#lines.set(topic, line);
      this.element.append(line.element);
      // What is said of the roll stays for as long as it is true.
      if (topic === "roll") continue;
      const dismiss = html(
        "button",
        { "aria-label": "Dismiss", title: "Dismiss" },
        icon("dismiss"),
      );
      dismiss.addEventListener("click", () => {
        // Each playing would say it again.
        if (topic === "sound" && line.element.className === "note") line.dismissed = line.message;
        this.set(topic, "");
      });
      line.element.append(dismiss);
    }
  }

  /** `weight` is "note", "warning" or "error". An empty message takes the last one away. */
  set(topic, message = "", weight = "note") {
    const line = this.#lines.get(topic);
    line.element.className = weight;
    if (message === line.message) return;
    line.message = message;
    line.element.hidden = !message || message === line.dismissed;
    line.text.replaceChildren(...worded(message));
  }

  /** Draws the eye to a message that is already there. */
  insist(topic) {
    this.#lines.get(topic).element.animate({ opacity: [1, 0.3, 1] }, 400);
  }
}

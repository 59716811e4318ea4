// The roll of a song that is being written.
import { html, worded } from "../elements.js";

export function mountLive(element, host) {
  const notice = html("p", { role: "status" });
  const sheet = html("div", { class: "sheet" });
  element.classList.add("live");
  element.replaceChildren(sheet, notice);

  async function draw() {
    const roll = await host.ask("roll", { width: sheet.clientWidth, zoom: 1, have: [] });
    notice.replaceChildren(...worded(roll.error ?? roll.notice));
    if (roll.rows) sheet.innerHTML = roll.rows.map(({ svg }) => svg).join("");
  }

  host.listen(({ kind }) => ["changed", "song"].includes(kind) && draw());
  draw();
}

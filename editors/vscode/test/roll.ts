// Works the roll in VS Code's panel with the real mouse, and reads the text beside it.
import assert from "node:assert/strict";
import type { FrameLocator, Locator } from "playwright-core";
import { eventually, type Workbench } from "./workbench";

const LANE = 12;

export class PanelRoll {
  constructor(private readonly code: Workbench) {}

  get frame(): FrameLocator {
    return this.code.panel();
  }

  /** Notes are counted through all rows, from 0. */
  note(number: number): Locator {
    return this.frame.locator("[data-note]").nth(number);
  }

  lyric(text: string): Locator {
    return this.frame.locator("[data-lyric]").getByText(text, { exact: true });
  }

  button(name: string): Locator {
    return this.frame.getByRole("button", { name, exact: true });
  }

  says(text: string): Promise<void> {
    return this.frame.getByRole("status").filter({ hasText: text }).waitFor();
  }

  isIn(state: "idle" | "playing"): Promise<void> {
    return this.frame.locator(`.live[data-state=${state}]`).waitFor();
  }

  settled(): Promise<void> {
    return this.frame.locator(".live:not([aria-busy]) .sheet > svg").first().waitFor();
  }

  hasFocus(): Promise<void> {
    return eventually(async () =>
      assert.ok(await this.frame.locator("body").evaluate("document.hasFocus()")),
    );
  }

  /** A point in the window: `along` is in lengths of a shape from its start, `up` in semitones. */
  async point(shape: Locator, along = 0.5, up = 0): Promise<[number, number]> {
    await this.settled();
    await shape.scrollIntoViewIfNeeded();
    const box = await shape.boundingBox();
    assert.ok(box);
    return [box.x + along * box.width, box.y + box.height / 2 - up * LANE];
  }

  /** Towards its end, where a note is not covered by its lyric. */
  async click(shape: Locator): Promise<void> {
    await this.code.page.mouse.click(...(await this.point(shape, 0.8)));
  }

  async drag(shape: Locator, from: number, to: number, up = 0): Promise<void> {
    const { mouse } = this.code.page;
    const [start, end] = [await this.point(shape, from), await this.point(shape, to, up)];
    await mouse.move(...start);
    await mouse.down();
    await mouse.move(...end, { steps: 4 });
    await mouse.up();
  }

  /** Waits for the editor's selection, of which the status bar says nothing without the focus. */
  selects(text: string): Promise<void> {
    const selected = `(() => {
      const box = document.querySelector(".editor-instance .selected-text").getBoundingClientRect();
      const caret = (x) => document.caretRangeFromPoint(x, box.top + box.height / 2);
      const [range, end] = [caret(box.left), caret(box.right)];
      range.setEnd(end.endContainer, end.endOffset);
      return range.toString();
    })()`;
    return eventually(async () => assert.equal(await this.code.page.evaluate(selected), text));
  }

  /** Waits for the text in the editor, which must be in sight whole and have no hints. */
  async textBecomes(text: string): Promise<void> {
    const lines = this.code.page.locator(".editor-instance .view-lines").first();
    await eventually(async () => {
      const shown = await lines.locator(".view-line").evaluateAll((all) =>
        all
          .sort((one, other) => one.offsetTop - other.offsetTop)
          .map((line) => line.textContent)
          .join("\n"),
      );
      assert.equal(shown.replaceAll("\u00a0", " "), text);
    });
    await this.settled();
  }
}

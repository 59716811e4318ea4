// Does what the user asks in the order of asking. Each task sees what those before it have left,
// so a key that is pressed early still finds the notes that it was meant for.

export class Queue {
  #tasks = [];
  #isRunning = false;
  #listeners = [];

  get isBusy() {
    return this.#isRunning;
  }

  /** Whether no task waits behind the one that is running. */
  get isEmpty() {
    return !this.#tasks.length;
  }

  /** Calls a listener when the queue starts work, and when it has none left. */
  watch(listener) {
    this.#listeners.push(listener);
  }

  /**
   * `run` is told how many times it was asked for. A task that `repeats` is counted with the last
   * one that waits, if that is of its `kind`, so that a held key does not run on once let go.
   */
  add(run, { kind, repeats = false } = {}) {
    const last = this.#tasks.at(-1);
    if (repeats && last?.kind === kind) last.times++;
    else this.#tasks.push({ run, kind, times: 1 });
    if (!this.#isRunning) this.#work();
  }

  /** Forgets the tasks that wait. */
  clear() {
    this.#tasks = [];
  }

  async #work() {
    this.#setRunning(true);
    try {
      while (this.#tasks.length) {
        const { run, times } = this.#tasks.shift();
        const running = run(times);
        if (running) await running;
      }
    } finally {
      this.clear();
      this.#setRunning(false);
    }
  }

  #setRunning(isRunning) {
    this.#isRunning = isRunning;
    for (const listener of this.#listeners) listener();
  }
}

// The view's side of MCP Apps: JSON-RPC with the host, and each result handed to `mountRoll`.
const TALLEST = 520;
const main = document.querySelector("main");
const audio = document.querySelector("audio");
const status = document.querySelector("p");

const answers = new Map();
let lastId = 0;
// What is shown: its rolls, the file of its sound, and how to unmount it.
let shown = {};

function send(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function request(method, params) {
  const id = ++lastId;
  send({ id, method, params });
  return new Promise((resolve, reject) => answers.set(id, { resolve, reject }));
}

function receive({ id, method, params, result, error }) {
  if (!method) {
    if (error) answers.get(id)?.reject(new Error(error.message));
    else answers.get(id)?.resolve(result);
    answers.delete(id);
    return;
  }
  const handler = handlers.get(method);
  handler?.(params ?? {});
  if (id === undefined) return;
  send(handler ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
}

const handlers = new Map([
  ["ping", () => {}],
  ["ui/notifications/host-context-changed", suitHost],
  ["ui/notifications/tool-result", showResult],
  ["ui/notifications/tool-cancelled", () => clear("The preview was cancelled.")],
  ["ui/resource-teardown", () => clear("")],
]);

/** Takes the host's theme and the room that it gives. A change names only what has changed. */
function suitHost({ theme, containerDimensions: room }) {
  const root = document.documentElement;
  if (theme) root.dataset.theme = theme;
  if (!room) return;
  const tallest = Math.min(room.maxHeight || TALLEST, TALLEST);
  root.style.setProperty("--height", room.height ? "100vh" : "auto");
  root.style.setProperty("--max-height", room.height ? "none" : `${tallest}px`);
}

function clear(message) {
  shown.unmount?.();
  shown = {};
  audio.removeAttribute("src");
  audio.load();
  setPlayable(false);
  main.replaceChildren();
  status.textContent = message;
}

function setPlayable(isPlayable) {
  audio.hidden = !isPlayable;
  document.body.classList.toggle("playable", isPlayable);
}

async function showResult({ isError, content = [], structuredContent: data = {}, _meta }) {
  clear("Loading the preview…");
  if (isError) return showRefusal(content);
  const mine = shown;
  mine.file = data.audio;
  const { rolls, sound } = _meta?.["descant/player"] ?? {};
  if (!rolls) return showImage(content, data, mine.file ? "This client did not pass the sound on." : "");
  try {
    mine.rolls = await unpacked(await bytesOf(rolls));
    if (mine !== shown) return;
    mount();
    const [first, last] = mine.rolls[0].bars;
    if (!sound) return say(`Bars ${first}–${last}. No sound was asked for.`);
    status.textContent = "Loading the sound…";
    const mp3 = await bytesOf(sound);
    if (mine !== shown) return;
    // The extension's default policy allows media from `data:`, and not from `blob:`.
    audio.src = `data:audio/mpeg;base64,${mp3}`;
    setPlayable(true);
    mount({ audio, start: sound.start });
    status.textContent = "A guide vocal, not Synthesizer V. Click the roll to play from there.";
  } catch (error) {
    if (mine !== shown) return;
    const why = `The player could not be loaded (${error.message}).`;
    if (mine.rolls) say(why);
    else showImage(content, data, why);
  }
}

/** Says why nothing plays, and where the sound can be found. */
function say(message) {
  const where = shown.file ? ` The sound was saved as ${shown.file}` : "";
  status.textContent = message + where;
}

function showRefusal(content) {
  const [summary, ...details] = (content[0]?.text ?? "There is no preview.").split("\n");
  status.textContent = summary;
  if (!details.length) return;
  main.appendChild(document.createElement("pre")).textContent = details.join("\n");
}

/** Shows the PNG that the model got, where there is no roll to mount. */
function showImage(content, data, why) {
  const png = content.find(({ type }) => type === "image");
  if (png) {
    const image = main.appendChild(new Image());
    image.alt = "The piano roll";
    image.src = `data:image/png;base64,${png.data}`;
  }
  const bars = png && data.bars_shown ? `Bars ${data.bars_shown.join("–")}.` : "";
  say(`${bars} ${why}`.trim());
}

/** As base64. Every piece but the last is a multiple of three bytes, so they join as text. */
async function bytesOf({ blob, uri, pieces }) {
  if (blob) return blob;
  let joined = "";
  for (let number = 0; number < pieces; number++) {
    const { contents } = await request("resources/read", { uri: `${uri}/${number}` });
    joined += contents[0].blob;
  }
  return joined;
}

function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const gunzip = new DecompressionStream("gzip");
  return new Response(new Blob([bytes]).stream().pipeThrough(gunzip)).json();
}

function mount(sound) {
  shown.unmount?.();
  shown.unmount = mountRoll({ holder: main, rolls: shown.rolls, scroller: main, sound });
}

function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

window.addEventListener("message", ({ source, data }) => {
  if (source === window.parent && data?.jsonrpc === "2.0") receive(data);
});
audio.addEventListener("error", () => {
  if (shown.rolls) mount();
  setPlayable(false);
  say("This client did not play the sound.");
});

const { hostContext } = await request("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "Descant's piano roll", version: "1" },
  appCapabilities: { availableDisplayModes: ["inline"] },
});
suitHost({ containerDimensions: {}, ...hostContext });
send({ method: "ui/notifications/initialized", params: {} });
new ResizeObserver(reportHeight).observe(document.body);

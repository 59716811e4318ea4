// The real `descant mcp`, and Chromium with a chat page that shows its views.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  getToolUiResourceUri,
  RESOURCE_MIME_TYPE,
} from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import { launchChromium } from "./chromium.js";

export const PATIENCE = 120_000;
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const here = (name) => inRepository(`tests/browser/${name}`);

// What the specification gives a view that declares no policy. A `srcdoc` inherits it.
const DEFAULT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'unsafe-inline'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "media-src 'self' data:",
  "connect-src 'none'",
].join("; ");
// There is room above and below the views, so that it shows if one scrolls the chat.
const CHAT = `<!doctype html><body style="margin: 0"><div id="chat" style="margin: 100px 0 2000px"></div>
<style>iframe { display: block; width: 100%; border: 0 }</style><script src="/host.js"></script>`;

/** Serves some pages on a free port of this machine, and so from an origin of their own. */
async function serve(pages, headers = {}) {
  const server = createServer(({ url }, response) => {
    const kind = url.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "content-type": `${kind}; charset=utf-8`, ...headers });
    response.end(pages[url]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${server.address().port}/`;
}

export class Chat {
  home = mkdtempSync(join(tmpdir(), "descant-"));
  songs = join(this.home, "songs");
  cache = join(this.home, "cache");

  async start() {
    mkdirSync(this.songs);
    const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
    this.client = new Client({ name: "test", version: "1" }, { capabilities: { extensions } });
    const own = { DESCANT_CACHE: this.cache, DESCANT_CONFIG: join(this.home, "config.toml") };
    await this.client.connect(
      new StdioClientTransport({
        command: process.env.DESCANT ?? inRepository(".venv/bin/descant"),
        args: ["mcp", "--root", this.songs],
        env: { ...process.env, ...own },
      }),
    );
    const { tools } = await this.client.listTools();
    const uri = getToolUiResourceUri(tools.find(({ name }) => name === "preview_song"));
    this.html = (await this.client.readResource({ uri })).contents[0].text;

    const [host] = buildSync({
      entryPoints: [here("host.js")],
      bundle: true,
      write: false,
    }).outputFiles;
    this.address = await serve({ "/": CHAT, "/host.js": host.text });
    const sandbox = { "/": readFileSync(here("sandbox.html")) };
    this.sandbox = await serve(sandbox, { "content-security-policy": DEFAULT_POLICY });
    this.browser = await launchChromium();
  }

  /** Opens a page in place of the last, and notes its errors, its requests and what it reads. */
  async open(address = this.address, { width = 760, ...screen } = {}) {
    await this.page?.close();
    this.page = await this.browser.newPage({ viewport: { width, height: 800 }, ...screen });
    this.page.setDefaultTimeout(PATIENCE);
    Object.assign(this, { errors: [], requests: [], sizesRead: [] });
    this.page.on("pageerror", (error) => this.errors.push(error.message));
    this.page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
    await this.page.exposeFunction("askServer", async ({ uri }) => {
      const result = await this.client.readResource({ uri });
      this.sizesRead.push(JSON.stringify(result).length);
      return result;
    });
    await this.page.goto(address);
    this.page.on("request", (request) => this.requests.push(request.url().slice(0, 100)));
  }

  call(name, args) {
    return this.client.callTool({ name, arguments: args }, { timeout: PATIENCE });
  }

  /** Adds a view. Gives its frame, and a way to call the methods of its bridge. */
  async addView({ readsResources = true, ...hostContext } = {}) {
    const options = { html: this.html, sandbox: this.sandbox, hostContext, readsResources };
    const number = await this.page.evaluate((given) => window.addView(given), options);
    const frame = this.page.mainFrame().childFrames()[number].childFrames()[0];
    const bridge = (...call) =>
      this.page.evaluate(
        ([at, name, params]) => window.bridges[at][name](params),
        [number, ...call],
      );
    return { frame, bridge };
  }

  /** Calls preview_song as a host does, with a view that waits for the result. */
  async preview(args, host) {
    const view = await this.addView(host);
    await view.bridge("sendToolInput", { arguments: args });
    const result = await this.call("preview_song", args);
    await view.bridge("sendToolResult", result);
    return { ...view, result };
  }

  async stop() {
    await this.browser?.close();
    await this.client?.close();
    rmSync(this.home, { recursive: true, force: true });
  }
}

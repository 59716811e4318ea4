// A computer with no Python, no uv and no descant, and a local stand-in for uv's downloads of Python.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { PYTHON } from "./paths";

/** Packs the tests' own Python as uv's are packed, and prints uv's description of it. */
const PACK = `
import json, platform, re, sys, sysconfig, tarfile
major, minor, patch = sys.version_info[:3]
unwanted = re.compile("/(site-packages|test|__pycache__|config-.*)$")
with tarfile.open(sys.argv[1], "w:gz", compresslevel=1, dereference=True) as archive:
    archive.add(sys._base_executable, f"python/bin/python{major}.{minor}")
    archive.add(sysconfig.get_path("stdlib"), f"python/lib/python{major}.{minor}",
        filter=lambda entry: None if unwanted.search(entry.name) else entry)
print(json.dumps({"name": "cpython", "arch": {"family": platform.machine()}, "os": "linux",
    "libc": "gnu", "major": major, "minor": minor, "patch": patch}))
`;

export class PythonMirror {
  state: "unreachable" | "stalling" | "serving" = "serving";
  requests = 0;
  private readonly archive: string;
  private readonly server = createServer((request, response) => {
    this.requests++;
    if (this.state === "unreachable") request.destroy();
    else if (this.state === "stalling")
      response.writeHead(200, { "content-length": 3e7 }).write("");
    else createReadStream(this.archive).pipe(response);
  });

  constructor(private readonly folder: string) {
    this.archive = join(folder, "python.tar.gz");
  }

  /** Gives the variables with which uv knows of no other Python to download. */
  async start(): Promise<NodeJS.ProcessEnv> {
    const python = JSON.parse(`${execFileSync(PYTHON, ["-c", PACK, this.archive])}`);
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    const { port } = this.server.address() as AddressInfo;
    const url = `http://127.0.0.1:${port}/${basename(this.archive)}`;
    const list = join(this.folder, "pythons.json");
    writeFileSync(list, JSON.stringify({ only: { ...python, url } }));
    return { UV_PYTHON_DOWNLOADS_JSON_URL: list, UV_HTTP_RETRIES: "1" };
  }

  stop(): void {
    this.server.closeAllConnections();
    this.server.close();
  }
}

/** Fills a new folder, for the PATH, with the other programs of these. */
export function withoutPython(folder: string, sources: string[]): string {
  mkdirSync(folder);
  const linked = new Set<string>();
  for (const source of sources) {
    for (const name of readdirSync(source)) {
      if (linked.has(name) || /^(python|pypy|uv|descant)/.test(name)) continue;
      linked.add(name);
      symlinkSync(join(source, name), join(folder, name));
    }
  }
  return folder;
}

/** How this machine reaches its package index. */
export function networkVariables(): NodeJS.ProcessEnv {
  const wanted = /^(SSL_CERT_|UV_(DEFAULT_)?INDEX|(HTTPS?|ALL|NO)_PROXY$)/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted.test(name)));
}

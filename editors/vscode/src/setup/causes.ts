// Why a set-up failed, for a musician, from what uv, Python or the system said.

const CAUSES: [RegExp, string][] = [
  [
    /no space left|not enough space|disk quota|ENOSPC|os error (28|112|122)\b/i,
    "The disk is full. Make some room on the one that holds your home folder.",
  ],
  [/proxy auth/i, "The proxy wants a name and a password. Put them in the setting http.proxy."],
  [/tunnel error|ProxyError/i, "The proxy did not connect. Check the setting http.proxy."],
  [
    /invalid peer certificate|certificate verify failed/i,
    "The connection's certificate is not trusted. A proxy or a virus scanner may be in the way, or the computer's date wrong.",
  ],
  [/\b40[13] (Forbidden|Unauthorized)/, "A download was refused. The network may block it."],
  [/HTTP status server error/, "The server of a download has a fault. Try again later."],
  [
    /dns error|tcp connect error|error sending request|timed out|network timeout|connection (reset|closed)|error decoding response body/i,
    "A download could not be reached. Check the internet connection, and the setting http.proxy if your network needs one.",
  ],
  [
    /matching platform tag|no usable wheels/i,
    "A library is not made for this computer, or needs a newer version of its system.",
  ],
  [
    /permission denied|access is denied|used by another process|read-only file system|\bE(ACCES|PERM|ROFS|BUSY)\b|os error (5|13|32)\b/i,
    "A file could not be written or run. A virus scanner or the folder's permissions may be in the way.",
  ],
];
const LONGEST = 200;

/** Where the cause is not a known one, it is what the program said. */
export function causeOf(said: string): string {
  const lines = said.split("\n").filter((line) => line.trim() !== "");
  // What comes before the error is progress, and warnings of what was got over.
  const start = lines.findIndex((line) => line.startsWith("error: "));
  const error = lines.slice(start).join("\n");
  const known = CAUSES.find(([sign]) => sign.test(error));
  if (known) return known[1];
  const words = (lines.at(start) ?? "").replace(/^error: /, "");
  return `It said: ${words.length > LONGEST ? `${words.slice(0, LONGEST)}…` : words}`;
}

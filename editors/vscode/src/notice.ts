// What a notification of VS Code's can hold.

/** About what is seen of a folded notification, in Latin letters. */
const ONE_LINE = 45;
/** VS Code cuts a message off at 1,000 characters. */
const LONGEST = 960;

export interface Notice {
  text: string;
  fits: "folded" | "unfolded" | "nowhere";
}

export function asNotice(message: string): Notice {
  // A word joiner keeps a song's `[…](…)` from becoming a link, which could run a command.
  const text = onOneLine(message).replaceAll("](", "]\u2060(");
  if (text.length > LONGEST) return { text: `${wholeSentences(text)} …`, fits: "nowhere" };
  const wide = text.match(/[\u2e80-\uffff]/g)?.length ?? 0;
  return { text, fits: text.length + wide > ONE_LINE ? "unfolded" : "folded" };
}

/** VS Code joins the lines, so one that ends with no stop would run into the next. */
function onOneLine(message: string): string {
  const lines = message.trim().split(/\s*\n\s*/);
  const isOpen = (line: string, at: number) => at < lines.length - 1 && !/[.:;,?!]$/.test(line);
  return lines.map((line, at) => (isOpen(line, at) ? `${line}.` : line)).join(" ");
}

function wholeSentences(text: string): string {
  const start = text.slice(0, LONGEST);
  const end = start.lastIndexOf(". ");
  return end > LONGEST / 2 ? start.slice(0, end + 1) : start;
}

// Songs for the tests of the live roll.

/** Two bars, with a rest after each note but the first, and a comment that must stay. */
export const withLead = (notes, words = "one two three four") =>
  `tempo: 120\n[Verse]\nchords: C | G |  # as on the demo\nlead: ${notes}\nlyrics: ${words}\n`;
export const PLAIN = withLead("C4 D4 r E4 | r G4 r:2 |");
export const PLAIN_NOTES = ["0-1 60 one", "1-2 62 two", "3-4 64 three", "5-6 67 four"];

export const COPIED = `${PLAIN}\n[Verse 2] like Verse\nlyrics: red green blue gold\n`;
export const DUET = `${PLAIN}alto: A3:2=ah r:2 | r:4 |\n`;

/** Four notes to a bar, and a line to every two bars. */
export function long(bars, tempo = 120) {
  const line = "lead: C4=la D4=la E4=la G4=la | A4=la G4=la E4=la D4=la |\n";
  return `tempo: ${tempo}\n[Verse]\n${line.repeat(bars / 2)}`;
}

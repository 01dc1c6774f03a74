// Finding the line breaks that only wrap a paragraph to a fixed width, so that the page can wrap it anew.

const [NARROWEST_WRAP, WIDEST_WRAP] = [40, 130];
const FULL_LINE = 0.7; // of the usual length; a shorter line was ended on purpose
const SENTENCE_END = /[.!?:]["'”’)]*$/;
const OWN_LINE = /^\s*(?:[-*•#>|]|\d+[.)]\s|\p{Lu}[\p{L}.]*(?: \p{Lu}[\p{L}.]*){0,2}:\s)|\S\t/u; // item, turn or row

/** The spans of white space round such breaks. None unless most lines end in the middle of a sentence. */
function softBreaks(text) {
  const lines = text.split("\n");
  const breaks = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const [content, next] = [line.trimEnd(), lines[index + 1] ?? ""];
    if (content && next.trim() && !OWN_LINE.test(next)) {
      const end = start + line.length + 1 + next.length - next.trimStart().length;
      breaks.push({ start: start + content.length, end, content, soft: true });
    }
    start += line.length + 1;
  }
  const lengths = breaks.map(({ content }) => content.length).sort((one, other) => one - other);
  const usual = lengths[Math.floor(lengths.length / 2)];
  const midSentence = breaks.filter(({ content }) => !SENTENCE_END.test(content.slice(-8)));
  const isWrapped = usual >= NARROWEST_WRAP && usual <= WIDEST_WRAP && 2 * midSentence.length > breaks.length;
  return isWrapped ? breaks.filter(({ content }) => content.length >= FULL_LINE * usual) : [];
}

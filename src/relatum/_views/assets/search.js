// Finding entities by what a user types.

// Letters that Unicode does not split into a base and a mark.
const PLAIN_LETTERS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", đ: "d", ð: "d", þ: "th", ł: "l", ı: "i", ħ: "h" };

/** Without case, accents or punctuation, so that "O'Brien" finds O’Brien, and "Mr Darcy" Mr. Darcy. */
function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{Mark}\p{Format}'‘’ʼ.]/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/[\s\p{Punctuation}]+/gu, " ")
    .trim();
}

/** An entity's wordings in groups, the best first: its proper name, its mentions by name, and the rest. */
function searchTerms({ name, mentions }) {
  const names = mentions.filter(({ form }) => form === "name");
  const terms = (texts) => [...new Set(texts)].map(folded);
  return [
    terms(names.length ? [name] : []),
    terms(names.map(({ text }) => text)),
    terms([name, ...mentions.map(({ text }) => text)]),
  ];
}

/** The entries whose `terms` hold the query, by their best group and otherwise in the given order. */
function search(entries, query) {
  const wanted = folded(query);
  if (!wanted) return entries;
  const groupOf = ({ terms }) => terms.findIndex((group) => group.some((term) => term.includes(wanted)));
  const groups = Map.groupBy(entries, groupOf);
  return [0, 1, 2].flatMap((group) => groups.get(group) ?? []);
}

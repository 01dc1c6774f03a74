// From a record of `relatum extract` to objects that refer to each other, with offsets in UTF-16 units.

const GOLDEN_ANGLE = 137.5; // entities of neighbouring ranks get hues far apart
const CONTRACTION = /(?:\s*['‘’ʼ])?(?:s|d|ll|re|ve)\b/iy;
const SPELT_OUT = / (?:is|has|had|would|will|are|have)\b/y;
const POSSESSIVE = /'s?/y;

const inReadingOrder = (one, other) => one.start - other.start || other.end - one.end;

function readRecord(record) {
  const { text, resolved } = record;
  const span = spanReader(text);
  const entities = new Map(record.entities.map((entity) => [entity.id, { ...entity, relations: [] }]));
  const mentionAt = new Map();
  for (const entity of entities.values()) {
    entity.mentions = entity.mentions.map((mention) => {
      const linked = { ...mention, ...span([mention.start, mention.end]), entity };
      mentionAt.set(`${mention.start},${mention.end}`, linked);
      return linked;
    });
    entity.mentions.sort(inReadingOrder);
  }
  const phrase = (offsets) => offsets && (mentionAt.get(String(offsets)) ?? span(offsets));

  const relations = record.relations.map((relation) => ({
    ...relation,
    head: entities.get(relation.head),
    tail: entities.get(relation.tail),
    label: relation.detail ?? relation.subtype,
    symmetric: relation.type === "PER-SOC" || relation.subtype === "near",
    evidence: relation.evidence.map(({ head, tail, sentence }) => ({
      phrases: [phrase(head), phrase(tail)],
      sentence: span(sentence),
    })),
  }));
  for (const relation of relations) {
    relation.head.relations.push(relation);
    relation.tail.relations.push(relation);
  }

  for (const { pronoun, antecedent, candidates } of record.explanations ?? []) {
    phrase(pronoun).candidates = candidates.map((candidate) => ({
      ...candidate,
      antecedent: phrase(candidate.antecedent),
      chosen: String(candidate.antecedent) === String(antecedent),
    }));
  }

  const mentions = [...entities.values()].flatMap((entity) => entity.mentions).sort(inReadingOrder);
  return {
    text,
    resolved,
    entities: ranked([...entities.values()]),
    mentions,
    relations,
    explained: "explanations" in record,
    rewrites: findRewrites(text, resolved, mentions),
  };
}

/** Records count code points, but a string here counts two units for an emoji or a rare letter. */
function spanReader(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return ([start, end]) => ({ start: units[start], end: units[end] });
}

/** By importance: each mention and relation counts one, and so does having a name. */
function ranked(entities) {
  const importance = ({ mentions, relations }) =>
    mentions.length + relations.length + mentions.some(({ form }) => form === "name");
  entities.sort((one, other) => importance(other) - importance(one));
  entities.forEach((entity, rank) => {
    Object.assign(entity, { rank, notable: importance(entity) > 1, hue: (255 + rank * GOLDEN_ANGLE) % 360 });
  });
  return entities;
}

/** The replacements that turn the text into the resolved text, or null if no pronouns account for it. */
function findRewrites(text, resolved, mentions) {
  const matchAt = (pattern, string, index) => {
    pattern.lastIndex = index;
    return pattern.exec(string)?.[0];
  };
  const rewrites = [];
  let [read, written] = [0, 0];
  for (const mention of mentions.filter(({ form }) => form === "pronoun")) {
    if (mention.start < read) continue;
    const at = written + mention.start - read;
    const name = resolved.slice(at, at + mention.entity.name.length);
    const stays =
      resolved.startsWith(text.slice(mention.start, mention.end + 1), at) &&
      name.length <= mention.text.length;
    if (stays || name.toLowerCase() !== mention.entity.name.toLowerCase()) continue;

    const replace = (start, end, replacement, position) => {
      rewrites.push({ start, end, replacement, mention });
      [read, written] = [end, position + replacement.length];
    };
    const isQuoted = text[mention.end] === "'" && !resolved.startsWith("'s'", at + name.length);
    const ending = isQuoted ? "" : (matchAt(POSSESSIVE, resolved, at + name.length) ?? "");
    replace(mention.start, mention.end, name + ending, at);
    for (;;) {
      const [short, long] = [matchAt(CONTRACTION, text, read), matchAt(SPELT_OUT, resolved, written)];
      if (!short || !long) break;
      replace(read, read + short.length, long, written);
    }
  }
  const parts = rewrites.map(
    ({ start, replacement }, index) => text.slice(rewrites[index - 1]?.end ?? 0, start) + replacement,
  );
  return parts.join("") + text.slice(read) === resolved ? rewrites : null;
}

// From a record of `relatum extract` to objects that refer to each other, with offsets in UTF-16 units.

const GOLDEN_ANGLE = 137.5; // entities of neighbouring ranks get hues far apart
const DIRECTED_KIN = ["parent", "child"];

const inReadingOrder = (one, other) => one.start - other.start || other.end - one.end;

function readRecord(record) {
  const { text } = record;
  const span = spanReader(text);
  const entities = new Map(record.entities.map((entity) => [entity.id, { ...entity, relations: [] }]));
  const mentionAt = new Map();
  for (const entity of entities.values()) {
    entity.mentions = entity.mentions.map((mention) => {
      const linked = { ...mention, ...span([mention.start, mention.end]), offset: mention.start, entity };
      mentionAt.set(`${mention.start},${mention.end}`, linked);
      return linked;
    });
    entity.mentions.sort(inReadingOrder);
    setMarkingLimits(entity.mentions);
  }
  const phrase = (offsets) => offsets && (mentionAt.get(String(offsets)) ?? span(offsets));

  const relations = record.relations.map((relation) => ({
    ...relation,
    head: entities.get(relation.head),
    tail: entities.get(relation.tail),
    ...wording(relation),
    evidence: relation.evidence.map(({ head, tail, sentence }) => ({
      phrases: [phrase(head), phrase(tail)],
      sentence: span(sentence),
    })),
  }));
  for (const relation of relations) {
    relation.head.relations.push(relation);
    relation.tail.relations.push(relation);
  }

  /** Gives each of these explanations' pronouns its `candidates`. */
  const addExplanations = (explanations) => {
    for (const { pronoun, antecedent, candidates } of explanations) {
      phrase(pronoun).candidates = candidates.map((candidate) => ({
        ...candidate,
        antecedent: phrase(candidate.antecedent),
        chosen: String(candidate.antecedent) === String(antecedent),
      }));
    }
  };

  const mentions = [...entities.values()].flatMap((entity) => entity.mentions).sort(inReadingOrder);
  // Of the mentions that start at one place, the shortest comes last and stays.
  const startingAt = new Map(mentions.map((mention) => [mention.start, mention]));
  const rewrites = (record.replacements ?? []).flatMap((replacement) => {
    const placed = { ...replacement, ...span([replacement.start, replacement.end]) };
    return splitAtPronounEnd(placed, startingAt.get(placed.start));
  });
  return { text, entities: ranked([...entities.values()]), mentions, relations, rewrites, addExplanations };
}

function wording({ type, subtype, detail }) {
  if (DIRECTED_KIN.includes(detail)) return { label: `${detail} of`, symmetric: false };
  return { label: detail ?? subtype, symmetric: type === "PER-SOC" || subtype === "near" };
}

/** A mention is marked up to its confidence, but what says who a pronoun is stays marked as long as it does. */
function setMarkingLimits(mentions) {
  const { name = [], nominal = [], pronoun = [] } = Object.groupBy(mentions, ({ form }) => form);
  const surest = pronoun.reduce((most, { confidence }) => Math.max(most, confidence), 0);
  for (const mention of mentions) mention.markedUpTo = mention.confidence;
  for (const mention of name.length ? name : nominal.slice(0, 1)) {
    mention.markedUpTo = Math.max(mention.confidence, surest);
  }
}

function markedMentions({ mentions }, least) {
  return mentions.filter(({ markedUpTo }) => markedUpTo >= least);
}

/** "He’d" becomes "Tom had" in two pieces, so that the name goes inside the pronoun's mark. */
function splitAtPronounEnd(rewrite, pronoun) {
  if (!pronoun || pronoun.end >= rewrite.end) return [rewrite];
  const { length } = pronoun.entity.name;
  return [
    { ...rewrite, end: pronoun.end, text: rewrite.text.slice(0, length) },
    { ...rewrite, start: pronoun.end, text: rewrite.text.slice(length) },
  ];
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

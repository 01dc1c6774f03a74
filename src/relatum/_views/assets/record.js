// From a record of `relatum extract` to objects that refer to each other, with offsets in UTF-16 units.

const GOLDEN_ANGLE = 137.5; // entities of neighbouring ranks get hues far apart

function readRecord(record) {
  const { text } = record;
  const span = spanReader(text);
  const entities = new Map(record.entities.map((entity) => [entity.id, { ...entity, facts: [] }]));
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

  const facts = record.facts.map((fact) => {
    const [subject, object] = [entities.get(fact.subject), entities.get(fact.object)];
    const ends = [subject, object].filter(Boolean);
    const evidence = fact.evidence.map((each) => ({
      phrases: [each.subject, each.object].filter(Boolean).map(phrase),
      verb: each.predicate && span(each.predicate),
      sentence: span(each.sentence),
    }));
    const linked = {
      ...fact,
      subject,
      object,
      evidence,
      sources: fact.source === null ? [] : [entities.get(fact.source).name],
      qualifiers: fact.qualifiers.map((each) => withName(each, entities.get(each.entity))),
      isMain: ["asserted", "former"].includes(fact.status) && ends.every(isNamedOrRecurring),
    };
    for (const entity of new Set(ends)) entity.facts.push(linked);
    return linked;
  });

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
  return { text, entities: ranked([...entities.values()]), mentions, facts, rewrites, addExplanations };
}

function isNamedOrRecurring({ aliases, mentions }) {
  const has = (wanted) => mentions.some(({ form }) => form === wanted);
  return aliases.length > 0 || has("name") || (has("nominal") && mentions.length > 1);
}

/** "From it" says nothing out of its sentence, but a date or a job title means its own words. */
function withName(qualifier, entity) {
  const isNamed = entity?.aliases.length && !["time", "amount", "role"].includes(qualifier.role);
  return isNamed ? { ...qualifier, text: entity.name } : qualifier;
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

/** By importance: each mention and fact counts one, and so does having a name. */
function ranked(entities) {
  const importance = ({ mentions, facts }) =>
    mentions.length + facts.length + mentions.some(({ form }) => form === "name");
  entities.sort((one, other) => importance(other) - importance(one));
  entities.forEach((entity, rank) => {
    Object.assign(entity, { rank, notable: importance(entity) > 1, hue: (255 + rank * GOLDEN_ANGLE) % 360 });
  });
  return entities;
}

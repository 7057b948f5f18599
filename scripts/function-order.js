// Deflate finds a repeat only within 32 kB, and codes a near one in fewer bits. So each function of a module is put
// after those that it most resembles. Their order means nothing else.

/** A phrase is this many instructions in a row. */
const PHRASE_LENGTH = 4;
/** In instructions: about deflate's window, and the distance at which a repeat is worth half. */
const WINDOW = 14000;
const HALF_WORTH = 2000;

function describe(text) {
  const instructions = text.split("\n").map((line) => line.trim());
  const phrases = instructions.map((_, index) => instructions.slice(index, index + PHRASE_LENGTH).join());
  return { text, length: instructions.length, phrases: [...new Set(phrases)] };
}

function chain(functions) {
  const ordered = [];
  const lastSeen = new Map();
  let position = 0;
  function worth(phrase) {
    const distance = position - (lastSeen.get(phrase) ?? -WINDOW);
    return distance < WINDOW ? HALF_WORTH / (HALF_WORTH + distance) : 0;
  }
  while (functions.length > 0) {
    const likeness = functions.map(({ phrases }) => phrases.reduce((sum, one) => sum + worth(one), 0) / phrases.length);
    const [next] = functions.splice(likeness.indexOf(Math.max(...likeness)), 1);
    position += next.length;
    for (const phrase of next.phrases) lastSeen.set(phrase, position);
    ordered.push(next.text);
  }
  return ordered;
}

/** `text` is a module with one instruction to a line. */
export function orderFunctions(text) {
  const anyFunction = /^ \(func [\s\S]*?^ \)$/gm;
  const ordered = chain(text.match(anyFunction).map(describe));
  return text.replace(anyFunction, () => ordered.shift());
}

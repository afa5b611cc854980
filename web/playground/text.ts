const MAX_LINE = 5000;

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Cuts a long text off, and spells out control codes and bytes that are not UTF-8, which a browser would not show. */
export function visible(text: string): string {
  const escape = (character: string) => `\\x${(character.charCodeAt(0) & 0xff).toString(16).padStart(2, "0")}`;
  // eslint-disable-next-line no-control-regex
  const shown = text.slice(0, MAX_LINE).replace(/[\0-\x08\x0b-\x1f\x7f\uf780-\uf7ff]/g, escape);
  return text.length > MAX_LINE ? `${shown}… (${plural(text.length, "character")})` : shown;
}

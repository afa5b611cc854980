// The rules that tell whether a `.cs` file is TorqueScript or C#. They use neither VS Code nor the disk.

import { dirname, join } from "node:path";
import minimatch from "minimatch";

export type Language = "torquescript" | "csharp";

export interface Files {
  /** Returns the names in a folder, or none if the folder cannot be read. */
  list(folder: string): Promise<string[]>;
  /** Returns the text of a file, or empty text if the file cannot be read. */
  read(file: string): Promise<string>;
}

/** Only the start of a file is examined, so a huge file costs no more than a small one. */
export const EXAMINED_LENGTH = 1 << 16;
/** A mod has no main script, so a few other scripts of a folder speak for the folder too. */
const EXAMINED_NEIGHBOURS = 16;

const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const STRING = String.raw`"(?:[^"\\\r\n]|\\.)*"?|'(?:[^'\\\r\n]|\\.)*'?`;
const TOKEN = new RegExp(String.raw`(${COMMENT})|"""|(${STRING})|[%$]?[a-z_]\w*|\d\w*|::|\S`, "gi");

// The patterns below match tokens that are joined by single spaces, with every string emptied.
const STATEMENT = "(?<=^|[;{}] )";
const NAME = String.raw`[A-Za-z_]\w*`;
const CSHARP_WORD =
  "using|global|namespace|class|struct|interface|enum|record|delegate|public|private|protected|internal|static|sealed|abstract|partial|var|void|await";

const SIGNS: Record<Language, string[]> = {
  torquescript: [
    String.raw`${STATEMENT}function ${NAME} (?:\(|::)`,
    String.raw`${STATEMENT}(?:datablock|singleton) ${NAME} \(`,
    String.raw`${STATEMENT}package ${NAME} \{`,
    String.raw`${STATEMENT}(?:exec \( ""|${NAME} :: ${NAME} \()`,
    // C# separates the fields of a new object with commas.
    String.raw`\bnew ${NAME} \([^(){};]*\) \{ ${NAME} = [^,{}();]*;`,
    // A `%` after a value could be C#'s remainder, and `$name$` is a blank in a template of Visual Studio.
    String.raw`(?<=^|[;{}(,=\[] )%${NAME}`,
    String.raw`\$${NAME}\b(?! \$ (?!=))`,
  ],
  csharp: [
    String.raw`${STATEMENT}(?:${CSHARP_WORD}) [$@]?${NAME}`,
    String.raw`${STATEMENT}# (?:if|region|pragma|nullable|define)\b`,
    String.raw`${STATEMENT}\[ ${NAME}`,
    // Raw, interpolated and verbatim strings may hold any text. TorqueScript's `@` only follows a value.
    String.raw`"""|\$ (?:@ )?""|(?:[(,=+\[{?:]|\breturn) @ (?:\$ )?""`,
  ],
};
const FIRST_SIGN = new RegExp(`(?<torquescript>${SIGNS.torquescript.join("|")})|${SIGNS.csharp.join("|")}`);

export function isCsFile(path: string): boolean {
  return /\.cs$/i.test(path);
}

/** Returns the language of the first construct that only one of the two languages has. */
export function languageOfContent(text: string): Language | undefined {
  const tokens = [...text.slice(0, EXAMINED_LENGTH).matchAll(TOKEN)];
  const code = tokens.flatMap(([token, comment, string]) => (comment ? [] : string ? '""' : token));
  const sign = FIRST_SIGN.exec(code.join(" "));
  if (sign === null) return undefined;
  return sign.groups?.torquescript ? "torquescript" : "csharp";
}

/** Returns the language of the nearest folder above `file` that holds files of a C# project or of a Torque game. */
export async function languageOfPlace(file: string, files: Files): Promise<Language | undefined> {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return (await languageOfFolder(folder, files)) ?? languageOfPlace(folder, files);
}

async function languageOfFolder(folder: string, files: Files): Promise<Language | undefined> {
  const names = await files.list(folder);
  // A solution file is no sign of C#, since Torque's C++ has one too.
  if (names.some((name) => /\.(csproj|asmdef|cs\.meta)$/i.test(name))) return "csharp";
  if (names.some((name) => /^tscript\.toml$|^main\.tscript$|\.(cs\.dso|torsion)$/i.test(name))) return "torquescript";
  const scripts = new Set([...names.filter((name) => /^main\.cs$/i.test(name)), ...names.filter(isCsFile)]);
  for (const name of [...scripts].slice(0, EXAMINED_NEIGHBOURS)) {
    const language = languageOfContent(await files.read(join(folder, name)));
    if (language !== undefined) return language;
  }
  return undefined;
}

/** Returns whether a pattern of `files.associations` covers `path`, which has forward slashes. */
export function isAssociated(path: string, patterns: string[]): boolean {
  // As in VS Code, case is ignored, and a pattern without a slash is matched against the file's name.
  const options = { nocase: true, dot: true, matchBase: true, noext: true, nonegate: true, nocomment: true };
  return patterns.some((pattern) => minimatch(path, pattern, options));
}

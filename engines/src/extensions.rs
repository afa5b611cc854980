//! The one list of the extensions under which games keep script.

use crate::own_extensions;

/// What the scripts with an extension hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKind {
    /// Code or controls, which a game runs as it starts.
    Code,
    /// The objects of a level.
    Level,
    /// A group of objects that levels place.
    Prefab,
}

/// Whether other programs use an extension for files that may lie in a game's folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Torque,
    Shared,
}

/// The extensions of scripts, besides those that are one engine's own.
const EXTENSIONS: [(&str, ScriptKind, Claim); 7] = [
    ("cs", ScriptKind::Code, Claim::Torque),
    ("gui", ScriptKind::Code, Claim::Torque),
    ("mis", ScriptKind::Level, Claim::Torque),
    // Also TypeScript, Qt's translations and MPEG video.
    (TYPESCRIPT, ScriptKind::Code, Claim::Shared),
    // Marble Blast's missions with code. Also firmware images and Mathcad's sheets.
    ("mcs", ScriptKind::Level, Claim::Shared),
    // Torque Game Builder's levels. Also the data of simulators.
    ("t2d", ScriptKind::Level, Claim::Shared),
    // Torque3D's prefabs. Also Unity's.
    ("prefab", ScriptKind::Prefab, Claim::Shared),
];

const TYPESCRIPT: &str = "ts";
/// The words that start a declaration in TypeScript, and that start no statement in TorqueScript.
const TYPESCRIPT_WORDS: [&[u8]; 8] =
    [b"import", b"export", b"const", b"let", b"var", b"class", b"interface", b"declare"];

fn row(name: &str) -> Option<(&'static str, ScriptKind, Claim)> {
    let extension = name.rsplit_once('.')?.1;
    let own = own_extensions().map(|own| (own, ScriptKind::Code, Claim::Torque));
    EXTENSIONS.into_iter().chain(own).find(|(known, ..)| known.eq_ignore_ascii_case(extension))
}

impl ScriptKind {
    /// Returns the kind that the extension of a file's name or path stands for, in any letter case.
    pub fn of(name: &str) -> Option<Self> {
        row(name).map(|(_, kind, _)| kind)
    }
}

/// Returns whether a file's name or path has an extension of scripts. Other programs use some of them too, so ask
/// [`is_script`] once the file is read.
pub fn is_script_name(name: &str) -> bool {
    row(name).is_some()
}

/// Returns whether a file that was found in a folder is a script. Under an extension that other programs use too, it
/// must be compiled or have a line that is typical of TorqueScript. It need not be free of errors.
pub fn is_script(name: &str, bytes: &[u8]) -> bool {
    let Some((extension, _, claim)) = row(name) else { return false };
    if claim == Claim::Torque || crate::Engine::of_dso(bytes).is_some() {
        return true;
    }
    let text = tscript_grammar::decode(bytes);
    let lines = || text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let is_foreign = text.contains(&0) || extension == TYPESCRIPT && lines().any(is_typescript);
    !is_foreign && lines().any(is_typical)
}

/// Splits a line into its first name and what follows the spaces after that name.
fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let length = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_:$%".contains(byte)).count();
    (&line[..length], line[length..].trim_ascii_start())
}

fn is_typescript(line: &[u8]) -> bool {
    let (word, rest) = first_word(line);
    TYPESCRIPT_WORDS.contains(&word) && !matches!(rest.first(), None | Some(b'=' | b'(' | b'['))
}

fn is_typical(line: &[u8]) -> bool {
    let (word, rest) = first_word(line);
    let (name, after_name) = first_word(rest);
    match word {
        [b'%' | b'$', _, ..] => matches!(rest.first(), Some(b'=' | b'[')),
        b"exec" | b"echo" => rest.starts_with(b"("),
        b"new" | b"datablock" | b"singleton" => !name.is_empty() && after_name.starts_with(b"("),
        b"function" => name.contains(&b':') || after_name.starts_with(b"(") && after_name.contains(&b'%'),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_need_a_dot() {
        for name in ["a.cs", "x/A.GUI", "a.mis", "a.mcs", "a.T2D", "a.prefab", "a.ts", "a.tscript"] {
            assert!(is_script_name(name), "{name}");
        }
        for name in ["cs", "a.cs.dso", "a.cs/b", "a.t2dProj", "a.taml"] {
            assert!(!is_script_name(name), "{name}");
        }
    }

    #[test]
    fn a_shared_extension_needs_a_line_of_torquescript() {
        for (name, text) in [
            ("a.mcs", "// one\r\nnew SimGroup(Level) { size = 3 };"),
            ("a.t2d", "%levelContent = new t2dSceneGraph() {\n   class = \"Sky\";"),
            ("a.prefab", "$ThisPrefab = new SimGroup() {};"),
            ("a.ts", "function add(%a) {\n   export(\"$a\", \"a.ts\");\n}"),
            ("a.ts", "function Door::open() {}"),
            ("a.cs", ""),
        ] {
            assert!(is_script(name, text.as_bytes()), "{name}: {text}");
        }
        for (name, text) in [
            ("a.ts", "function add(a: number) { return a; }\nconsole.log(add(1));"),
            ("a.ts", "import { exec } from 'x';\nexec('ls');"),
            ("a.ts", "let $box;\n$box = find();"),
            ("a.ts", "<?xml version=\"1.0\"?>\n<TS/>"),
            ("a.ts", "G@\0\x10\n$a=\x01"),
            ("a.mcs", ":020000040000FA\n"),
            ("a.prefab", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"),
            ("a.txt", "echo(1);"),
        ] {
            assert!(!is_script(name, text.as_bytes()), "{name}: {text}");
        }
    }
}

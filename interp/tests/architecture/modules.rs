//! Checks the graph of this crate's modules, as the tokens of their source show it.
//!
//! A module depends on another if it names a path into it, or an item that the crate's root re-exports from it. It
//! also does if it calls a method that the other module adds to one of the shared types, which takes no import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{ImplItem, Item, UseTree};
use walkdir::WalkDir;

/// The modules that every layer may use. Each may use those before it.
const BASE: [&str; 7] = ["wildcard", "mode", "diagnostic", "error", "source", "sandbox", "host"];

/// The other modules, and the layers that each of them may use.
const LAYERS: [(&str, &[&str]); 7] = [
    ("bytecode", &[]),
    ("compiler", &["bytecode"]),
    ("runtime", &["bytecode"]),
    ("loader", &["bytecode", "compiler", "runtime"]),
    ("library", &["bytecode", "compiler", "runtime", "loader"]),
    ("vm", &["bytecode", "compiler", "runtime", "loader", "library"]),
    ("api", &["bytecode", "compiler", "runtime", "loader", "library", "vm"]),
];

/// The types to which several modules add methods, and the names by which code refers to their values.
const SHARED_TYPES: [&str; 5] = ["Code", "CodeBlock", "World", "Env", "Interpreter"];
const RECEIVERS: [&str; 5] = ["self", "code", "world", "env", "vm"];

fn may_use(module: &str, used: &str) -> bool {
    let layer = LAYERS.iter().find(|(name, _)| *name == module);
    match (layer, BASE.iter().position(|name| *name == module)) {
        (Some((_, lower)), _) => used == module || lower.contains(&used) || BASE.contains(&used),
        (_, Some(rank)) => BASE[..=rank].contains(&used),
        _ => panic!("the module `{module}` is in no layer"),
    }
}

struct File {
    path: String,
    module: String,
    text: String,
}

fn sources() -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let relative = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let module = relative.split(['/', '.']).next().unwrap().to_owned();
        File { path: relative, module, text: std::fs::read_to_string(&path).unwrap() }
    };
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(read).collect()
}

/// Flattens tokens to words and marks. A group opens with `(` if it is in parentheses and otherwise with `{`,
/// and closes with `)`. Comments and literals say nothing.
fn words(tokens: TokenStream, out: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let is_parenthesis = group.delimiter() == Delimiter::Parenthesis;
                out.push(if is_parenthesis { "(" } else { "{" }.into());
                words(group.stream(), out);
                out.push(")".into());
            }
            TokenTree::Literal(_) => {}
            other => out.push(other.to_string()),
        }
    }
}

/// Returns the first segment of each path in `a::b` or `{a::b, c}`.
fn first_segments(rest: &[String]) -> Vec<&str> {
    let (mut depth, mut found, mut is_start) = (0, Vec::new(), true);
    for word in rest {
        depth += i32::from(word == "(" || word == "{") - i32::from(word == ")");
        if is_start && word != "{" && word != ")" {
            found.push(word.as_str());
        }
        if depth == 0 {
            break;
        }
        is_start = depth == 1 && (word == "{" || word == ",");
    }
    found
}

fn violations(files: &[File]) -> BTreeSet<String> {
    // A name that the root does not list comes from `pub use api::*`.
    let mut homes: BTreeMap<String, String> =
        files.iter().map(|file| (file.module.clone(), file.module.clone())).collect();
    let mut methods = BTreeMap::<String, BTreeSet<&str>>::new();
    for file in files {
        for item in syn::parse_file(&file.text).unwrap().items {
            match item {
                Item::Use(syn::ItemUse { tree: UseTree::Path(path), .. }) if file.module == "lib" => {
                    let mut names = Vec::new();
                    words(path.tree.to_token_stream(), &mut names);
                    homes.extend(names.into_iter().map(|name| (name, path.ident.to_string())));
                }
                Item::Impl(block) => {
                    let mut self_type = Vec::new();
                    words(block.self_ty.to_token_stream(), &mut self_type);
                    let is_shared = self_type.iter().any(|word| SHARED_TYPES.contains(&word.as_str()));
                    for member in block.items {
                        let ImplItem::Fn(method) = member else { continue };
                        // A method of any other type only explains a call within its own module's reach.
                        let modules = methods.entry(method.sig.ident.to_string()).or_default();
                        if is_shared || file.module != "api" {
                            modules.insert(&file.module);
                        }
                    }
                }
                _ => {}
            }
        }
    }
    let mut found = BTreeSet::new();
    for file in files.iter().filter(|file| file.module != "lib") {
        let mut all = Vec::new();
        words(file.text.parse().unwrap(), &mut all);
        let supers_to_root = file.path.matches('/').count() + usize::from(!file.path.ends_with("/mod.rs"));
        let root_by_super: Vec<_> = ["super", ":", ":"].repeat(supers_to_root);
        for at in 0..all.len() {
            let starts_with = |start: &[&str]| all.get(at..at + start.len()).is_some_and(|words| words == start);
            // Inside an inline module, `super` is the file itself, so an unknown name there means nothing.
            let prefixes = [(&["crate", ":", ":"][..], Some("api")), (&root_by_super, None)];
            for (prefix, unknown) in prefixes.into_iter().filter(|(prefix, _)| starts_with(prefix)) {
                for name in first_segments(&all[at + prefix.len()..]) {
                    let home = homes.get(name).map(String::as_str).or(unknown);
                    if let Some(home) =
                        home.filter(|home| !home.starts_with("tscript_") && !may_use(&file.module, home))
                    {
                        found.insert(format!("{} uses `{name}` of `{home}`", file.path));
                    }
                }
            }
            if let [receiver, dot, name, open, ..] = &all[at..]
                && RECEIVERS.contains(&receiver.as_str())
                && (dot == "." && open == "(")
                && let Some(modules) = methods.get(name).filter(|modules| !modules.is_empty())
                && !modules.iter().any(|home| may_use(&file.module, home))
            {
                found.insert(format!("{} calls `{name}` of {modules:?}", file.path));
            }
        }
    }
    found
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    assert_eq!(violations(&sources()), BTreeSet::new());
}

#[test]
fn each_kind_of_dependency_is_found() {
    let mut files = sources();
    let text = "use crate::{Error, Job, vm::Stop};
        use super::super::compiler::Compiler;
        fn f(world: &mut World) { world.compile_file(); world.find(); }";
    files.push(File { path: "runtime/new.rs".into(), module: "runtime".into(), text: text.into() });
    let expected = [
        r#"runtime/new.rs calls `compile_file` of {"loader"}"#,
        "runtime/new.rs uses `Job` of `api`",
        "runtime/new.rs uses `compiler` of `compiler`",
        "runtime/new.rs uses `vm` of `vm`",
    ];
    assert_eq!(Vec::from_iter(violations(&files)), expected);
}

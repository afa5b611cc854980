//! Checks the graph of crates, as `Cargo.lock` records it. That graph includes the dependencies of tests.

use std::collections::{BTreeMap, BTreeSet};

const VM: &str = "tscript";
const GRAMMAR: &str = "tscript-grammar";
const SIM: &str = "tscript-sim";
const ENGINES: &str = "tscript-engines";
const FILES: &str = "tscript-files";
const DSO: &str = "tscript-dso";
const ANALYSIS: &str = "tscript-analysis";
const JIT: &str = "tscript-jit";
const HEADLESS: &str = "tscript-headless";
const CONFORMANCE: &str = "tscript-conformance";
const LUA: &str = "tscript-lua";
const INSPECT: &str = "tscript-inspect";
const DAP: &str = "tscript-dap";
/// The crate that any test may use. It is not published, so Cargo lets no published code depend on it.
const TESTING: &str = "tscript-testing";

/// Each crate of the workspace, and the crates of the workspace that it may name in its manifest.
const MAY_USE: [(&str, &[&str]); 17] = [
    (TESTING, &[]),
    (GRAMMAR, &[]),
    (SIM, &[]),
    (ENGINES, &[GRAMMAR, SIM]),
    (FILES, &[ENGINES]),
    (DSO, &[GRAMMAR, ENGINES]),
    (ANALYSIS, &[GRAMMAR, SIM, ENGINES, FILES, DSO]),
    (JIT, &[SIM]),
    (VM, &[GRAMMAR, SIM, ENGINES, FILES, DSO, ANALYSIS, JIT]),
    (HEADLESS, &[GRAMMAR, SIM, ENGINES, FILES, ANALYSIS, VM]),
    (CONFORMANCE, &[GRAMMAR, ENGINES, ANALYSIS, VM, HEADLESS]),
    (LUA, &[VM]),
    (INSPECT, &[GRAMMAR, ENGINES, ANALYSIS, VM]),
    (DAP, &[GRAMMAR, ENGINES, DSO, ANALYSIS, VM, INSPECT]),
    ("tscript-capi", &[GRAMMAR, VM, HEADLESS, DAP]),
    ("tscript-web", &[GRAMMAR, ENGINES, FILES, ANALYSIS, VM, HEADLESS, INSPECT]),
    ("tscript-console", &[GRAMMAR, ENGINES, FILES, DSO, ANALYSIS, VM, HEADLESS, CONFORMANCE, LUA, INSPECT, DAP]),
];

/// The direct dependencies of each crate. Versions of one crate are merged.
struct Graph(BTreeMap<String, BTreeSet<String>>);

impl Graph {
    fn of_workspace() -> Graph {
        Graph::parse(&std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.lock")).unwrap())
    }

    fn parse(lock_file: &str) -> Graph {
        let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
        // An entry is a name, and then a version if the name alone is ambiguous.
        let name = |entry: &toml::Value| entry.as_str().unwrap().split(' ').next().unwrap().to_owned();
        for package in lock_file.parse::<toml::Table>().unwrap()["package"].as_array().unwrap() {
            let dependencies = package.get("dependencies").and_then(toml::Value::as_array).into_iter().flatten();
            graph.entry(name(&package["name"])).or_default().extend(dependencies.map(name));
        }
        Graph(graph)
    }

    /// Returns the VM and the crates of clap, as far as `start` depends on them directly or indirectly.
    fn forbidden_below(&self, start: &str) -> Vec<&str> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(name) = pending.pop() {
            pending.extend(self.0[name].iter().map(String::as_str).filter(|&next| reached.insert(next)));
        }
        let all = self.0.keys().map(String::as_str);
        all.filter(|&name| reached.contains(name) && (name == VM || name.starts_with("clap"))).collect()
    }
}

#[test]
fn each_crate_uses_only_the_crates_below_it() {
    let is_ours = |name: &&String| name.starts_with("tscript");
    let graph = Graph::of_workspace();
    for name in graph.0.keys().filter(is_ours) {
        let (_, allowed) = MAY_USE.iter().find(|(listed, _)| listed == name).expect("every crate is listed");
        for used in graph.0[name].iter().filter(is_ours) {
            assert!(used == TESTING || allowed.contains(&used.as_str()), "{name} must not use {used}");
        }
    }
}

#[test]
fn the_crates_for_tools_reach_neither_the_vm_nor_clap() {
    let graph = Graph::of_workspace();
    for name in [DSO, ANALYSIS] {
        assert_eq!(graph.forbidden_below(name), [""; 0], "{name} must work without these");
    }
}

#[test]
fn only_the_crate_for_lua_uses_mlua() {
    let graph = Graph::of_workspace();
    let users: Vec<_> = graph.0.iter().filter(|(_, used)| used.contains("mlua")).map(|(name, _)| name).collect();
    assert_eq!(users, [LUA]);
}

#[test]
fn only_the_crate_for_machine_code_uses_cranelift() {
    let graph = Graph::of_workspace();
    let uses_cranelift = |used: &BTreeSet<String>| used.iter().any(|name| name.starts_with("cranelift"));
    let users = graph.0.iter().filter(|(name, used)| name.starts_with("tscript") && uses_cranelift(used));
    assert_eq!(users.map(|(name, _)| name).collect::<Vec<_>>(), [JIT]);
}

#[test]
fn an_indirect_dependency_is_found() {
    let graph = Graph::parse(
        r#"package = [
            { name = "tscript-dso", dependencies = ["helper 1.0.0"] },
            { name = "helper", dependencies = ["clap", "tscript"] },
            { name = "clap" },
            { name = "tscript" },
        ]"#,
    );
    assert_eq!(graph.forbidden_below(DSO), ["clap", VM]);
}

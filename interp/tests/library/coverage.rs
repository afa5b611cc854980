//! Checks that every dialect has each function in `engine_functions.txt`, and accepts the argument counts listed there.

use std::collections::HashMap;

use tscript::{Engine, Interpreter};

use crate::full_name;

#[test]
fn each_function_takes_what_any_engine_allows() {
    for dialect in Engine::all() {
        let functions = Interpreter::builder().engine(dialect).build().functions();
        let by_name: HashMap<_, _> =
            functions.iter().map(|function| (full_name(function).to_lowercase(), function)).collect();
        let is_wrong = |line: &&str| {
            let [name, least, most] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
            by_name.get(&name.to_lowercase()).is_none_or(|function| {
                let most = most.parse().unwrap_or(usize::MAX);
                function.min_args() > least.parse().unwrap() || function.max_args().is_some_and(|ours| ours < most)
            })
        };
        let lines = include_str!("engine_functions.txt").lines().filter(|line| !line.starts_with('#'));
        let lines = lines.filter(|line| dialect.name() == "t3d3" || !line.starts_with("rotation::"));
        assert_eq!(lines.filter(is_wrong).collect::<Vec<_>>(), [""; 0], "in {dialect}");
    }
}

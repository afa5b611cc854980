//! Draws which script runs which, as a tree in which each script appears once.

use std::collections::HashSet;
use std::fmt::Write;

use indexmap::IndexMap;

use super::{Section, text};
use crate::record_budget::MAX_ENTRIES;
use crate::report::Findings;
use crate::report::execs::Exec;
use crate::{key, split_path};

/// The deepest nesting. A script below that starts a tree of its own.
const MAX_DEPTH: usize = 20;

struct Node<'r> {
    path: &'r str,
    ran: bool,
    /// The call that puts the script in its place in the tree.
    call: Option<&'r Exec>,
    is_root: bool,
    depth: usize,
    children: Vec<usize>,
}

/// The scripts by their keys: those that ran in their order, and then the others.
struct Forest<'r>(IndexMap<String, Node<'r>>);

pub(super) fn section(report: &Findings) -> Section<'_> {
    let forest = Forest::of(report);
    Section {
        id: "scripts",
        title: "Script map",
        note: "Each script is below the one that runs it, and a path is relative to that script where it can be. \
               The boot ran the green ones. A dashed one never ran, and is below a script with an exec of it.",
        count: forest.0.len(),
        write: Box::new(move |page| forest.write(page)),
    }
}

impl<'r> Forest<'r> {
    fn of(report: &'r Findings) -> Self {
        let ran = report.files.run.iter().map(|path| (path, true));
        let scripts = ran.chain(report.files.never_reached.iter().map(|path| (path, false)));
        let mut nodes = IndexMap::new();
        for (path, ran) in scripts {
            if nodes.len() < MAX_ENTRIES {
                let node = Node { path, ran, call: None, is_root: true, depth: 0, children: Vec::new() };
                nodes.entry(key(path)).or_insert(node);
            }
        }
        let (mut calls, mut called) = (vec![Vec::new(); nodes.len()], HashSet::new());
        for exec in &report.execs {
            let caller = exec.site.as_ref().and_then(|site| nodes.get_index_of(&key(&site.file)));
            if let Some((caller, callee)) = caller.zip(nodes.get_index_of(&key(&exec.script)))
                && exec.ran == nodes[callee].ran
            {
                calls[caller].push((callee, exec));
                called.insert(callee);
            }
        }
        // A search in breadth puts each script as near to a root as it can be. Scripts that only run each other have no
        // root, so they come last.
        let (mut is_placed, all) = (vec![false; nodes.len()], 0..nodes.len());
        for root in all.clone().filter(|index| !called.contains(index)).chain(all) {
            if std::mem::replace(&mut is_placed[root], true) {
                continue;
            }
            let mut pending = std::collections::VecDeque::from([root]);
            while let Some(caller) = pending.pop_front() {
                let depth = (nodes[caller].depth + 1) % MAX_DEPTH;
                for &(callee, exec) in &calls[caller] {
                    if !std::mem::replace(&mut is_placed[callee], true) {
                        let node = &mut nodes[callee];
                        (node.call, node.depth, node.is_root) = (Some(exec), depth, depth == 0);
                        nodes[caller].children.extend((depth > 0).then_some(callee));
                        pending.push_back(callee);
                    }
                }
            }
        }
        Self(nodes)
    }

    fn write(&self, page: &mut String) {
        let roots = (0..self.0.len()).filter(|&index| self.0[index].is_root);
        let (ran, unreached): (Vec<_>, Vec<_>) = roots.partition(|&index| self.0[index].ran);
        let (start, others) = ran.split_at(ran.len().min(1));
        for (heading, roots) in [
            ("From the start", start),
            ("Run by the engine, or by code that is not on the map", others),
            ("Never run, and named by no exec with a constant path", &unreached),
        ] {
            if !roots.is_empty() {
                _ = writeln!(page, "<div class=\"group tree\"><h3>{heading}</h3>");
                self.write_level(page, roots, "");
                *page += "</div>\n";
            }
        }
    }

    /// Writes the scripts that run no others together, by folder, and then each of the rest with its own level.
    fn write_level(&self, page: &mut String, scripts: &[usize], base: &str) {
        let nodes = scripts.iter().map(|&index| &self.0[index]);
        let (leaves, branches): (Vec<_>, Vec<_>) = nodes.partition(|node| node.children.is_empty());
        let mut folders = IndexMap::<_, Vec<_>>::new();
        leaves.into_iter().for_each(|leaf| folders.entry(split_path(leaf.path).0).or_default().push(leaf));
        for (folder, leaves) in folders {
            let shown = if folder.is_empty() { String::new() } else { relative(&format!("{folder}/"), base) };
            _ = write!(page, "<div class=\"group chips\"><span>{}</span>", text(shown));
            leaves.iter().for_each(|leaf| write_script(page, leaf, split_path(leaf.path).1));
            *page += "</div>\n";
        }
        for branch in branches {
            _ = write!(page, "<details class=\"group\"{}><summary>", if branch.ran { " open" } else { "" });
            write_script(page, branch, &relative(branch.path, base));
            _ = writeln!(page, " <small>{} below</small></summary>", self.count_below(branch));
            self.write_level(page, &branch.children, split_path(branch.path).0);
            *page += "</details>\n";
        }
    }

    fn count_below(&self, node: &Node) -> usize {
        node.children.iter().map(|&child| 1 + self.count_below(&self.0[child])).sum()
    }
}

fn relative(path: &str, folder: &str) -> String {
    let rest = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'));
    rest.map_or_else(|| path.to_owned(), |rest| format!("./{rest}"))
}

fn write_script(page: &mut String, node: &Node, shown: &str) {
    let origin = node.call.and_then(|call| Some(format!(", from {}", call.site.as_ref()?)));
    let (class, title) =
        (if node.ran { "done" } else { "unreached" }, node.path.to_owned() + &origin.unwrap_or_default());
    _ = writeln!(page, "<code class=\"item {class}\" title=\"{}\">{}</code>", text(title), text(shown));
}

//! Finds files of `src` that import each other. A name counts as imported from the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree, Visibility};

/// The path of a module or an item, such as `["package", "tree"]`.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

#[derive(Default)]
struct Module {
    /// The names that `use` brings in, each with its path as written.
    aliases: BTreeMap<String, Name>,
    /// The paths that the code names. A re-export is none.
    used: Vec<Name>,
}

impl Module {
    fn add(&mut self, mut path: Name, tree: &UseTree, is_export: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add(path, &step.tree, is_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add(path.clone(), item, is_export));
            }
            UseTree::Glob(_) => return self.used.push(path),
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(name) => (&name.ident, &name.rename),
        };
        path.extend((last != "self").then(|| last.to_string()));
        let alias = if alias == "self" { path[path.len() - 1].clone() } else { alias.to_string() };
        self.used.extend((!is_export).then(|| path.clone()));
        self.aliases.insert(alias, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    /// Inline modules hold only tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_attribute(&mut self, _: &Attribute) {}

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let name: Name = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if name.len() > 1 || name[0].starts_with(char::is_uppercase) {
            self.used.push(name);
        }
        visit::visit_path(self, path);
    }
}

/// The module that defines what `path` names inside `from`.
fn definer(modules: &BTreeMap<Name, Module>, from: &Name, path: &[String]) -> Name {
    let Some((first, rest)) = path.split_first() else { return from.clone() };
    let child = [from.clone(), vec![first.clone()]].concat();
    match (first.as_str(), modules[from].aliases.get(first)) {
        ("crate", _) => definer(modules, &Vec::new(), rest),
        ("super", _) => definer(modules, &from[..from.len() - 1].to_vec(), rest),
        ("self", _) => definer(modules, from, rest),
        (_, None) if modules.contains_key(&child) => definer(modules, &child, rest),
        // A function may have the name of its module.
        _ if modules.contains_key(&child) && !rest.is_empty() => definer(modules, &child, rest),
        (_, Some(target)) if target[0] == *first && modules.contains_key(&child) => {
            definer(modules, &child, &target[1..])
        }
        (_, Some(target)) if target[0] != *first => definer(modules, from, &[target, rest].concat()),
        _ => from.clone(),
    }
}

fn imports(files: impl Iterator<Item = (String, String)>) -> Graph {
    let parsed = files.map(|(path, text)| {
        let name = path.trim_end_matches(".rs").split('/').filter(|part| !matches!(*part, "mod" | "lib"));
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&text).unwrap());
        (name.map(str::to_owned).collect(), module)
    });
    let modules: BTreeMap<Name, Module> = parsed.collect();
    let of = |(name, module): (&Name, &Module)| {
        let definers = module.used.iter().map(|path| definer(&modules, name, path));
        (name.clone(), definers.filter(|other| other != name).collect())
    };
    modules.iter().map(of).collect()
}

/// The groups among `members` that reach each other. A module may share a group with its own children.
fn cycles(graph: &Graph, members: &BTreeSet<Name>) -> BTreeSet<BTreeSet<Name>> {
    let reached_from = |start: &Name| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![graph.get_key_value(start).unwrap().0]);
        while let Some(name) = pending.pop() {
            pending.extend(graph[name].intersection(members).filter(|next| reached.insert(*next)));
        }
        reached
    };
    let reach: BTreeMap<_, _> = members.iter().map(|name| (name, reached_from(name))).collect();
    let group_of = |name: &Name| -> BTreeSet<Name> {
        reach[name].iter().filter(|other| reach[**other].contains(name)).map(|&other| other.clone()).collect()
    };
    let groups: BTreeSet<_> = members.iter().map(group_of).filter(|group| !group.is_empty()).collect();
    let without_parent = |mut group: BTreeSet<Name>| {
        if !group.iter().all(|name| name.starts_with(group.first().unwrap())) {
            return BTreeSet::from([group]);
        }
        group.pop_first();
        cycles(graph, &group)
    };
    groups.into_iter().flat_map(without_parent).collect()
}

/// A line for each file of a cycle, with the others of the cycle that it imports.
fn described(files: impl Iterator<Item = (String, String)>) -> String {
    let graph = imports(files);
    let mut text = String::new();
    for group in cycles(&graph, &graph.keys().cloned().collect()) {
        for name in &group {
            let others = Vec::from_iter(graph[name].intersection(&group).map(|other| other.join("/")));
            text += &format!("{} imports {}\n", name.join("/"), others.join(", "));
        }
        text += "\n";
    }
    text
}

#[test]
fn no_files_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = crate::source_files(&root).filter(|path| !path.ends_with("main.rs")).map(|path| {
        (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(&path).unwrap())
    });
    let found = described(files);
    assert!(found.is_empty(), "\n{found}");
}

#[test]
fn a_cycle_is_seen_through_a_re_export_and_a_parent_may_use_its_children() {
    let found = |second: &'static str| {
        let parent = "mod a; mod b; pub use a::A; pub struct P(b::B);";
        let files =
            [("lib.rs", ""), ("p/mod.rs", parent), ("p/a.rs", "use super::b::B;"), ("p/b.rs", second)];
        described(files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())))
    };
    assert_eq!(found("use crate::p::P;"), "");
    assert_eq!(found("struct B(super::A);"), "p/a imports p/b\np/b imports p/a\n\n");
}

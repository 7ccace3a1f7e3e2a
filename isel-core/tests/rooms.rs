//! Each module of the core uses only those below it.

use std::fs;
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};

/// The modules in the order of `lib.rs`: from the top down.
fn rooms(source: &Path) -> Vec<String> {
    let modules = parse(&source.join("lib.rs")).items.into_iter().filter_map(|item| match item {
        syn::Item::Mod(module) if module.content.is_none() => Some(module.ident.to_string()),
        _ => None,
    });
    modules.collect()
}

fn parse(file: &Path) -> syn::File {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap()
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// What a file names directly under the crate's root.
struct Reached {
    /// This many `super`s lead to the root.
    depth: usize,
    names: Vec<String>,
}

impl Reached {
    fn note(&mut self, path: &[String]) {
        let ups = path.iter().take_while(|&name| name == "super").count();
        if path[0] == "crate" || ups == self.depth {
            self.names.extend(path.get(ups.max(1)).cloned());
        }
    }

    fn import(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.import(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.note(&with(&name.ident)),
            syn::UseTree::Rename(name) => self.note(&with(&name.ident)),
            syn::UseTree::Glob(_) => self.note(&[prefix, &["*".to_string()]].concat()),
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.import(prefix, tree));
            }
        }
    }
}

impl Visit<'_> for Reached {
    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.import(&[], &import.tree);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        visit::visit_path(self, path);
    }
}

#[test]
fn no_room_uses_one_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (rooms, mut upwards, mut downwards) = (rooms(&source), Vec::new(), 0);
    for (level, room) in rooms.iter().enumerate() {
        for file in files_under(source.join(room)) {
            let path = file.strip_prefix(&source).unwrap();
            let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
            let mut reached = Reached { depth, names: Vec::new() };
            reached.visit_file(&parse(&file));
            // A name that the root exports counts as above, since it hides its room.
            for name in reached.names {
                match rooms[level..].contains(&name) {
                    true => downwards += 1,
                    false => upwards.push(format!("{} uses `crate::{name}`", path.display())),
                }
            }
        }
    }
    assert_eq!(upwards, [""; 0]);
    assert!(downwards > rooms.len(), "the imports were not found");
}

#[test]
fn only_the_top_room_reads_what_llc_alone_needs() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let reads = |file: &PathBuf| fs::read_to_string(file).unwrap().contains("tables.llc");
    let readers: Vec<_> = files_under(source.clone()).into_iter().filter(reads).collect();
    assert_eq!(readers, [source.join("spelling.rs")]);
}

//! Snapshots of the public Rust API, so that any change to it shows in a diff.
//!
//! The `unreachable_pub` lint makes `pub` mean "exported", so the API can be read from the sources on a stable
//! toolchain. Of an internal crate, only the re-exported items count. Impls that a macro generates are not seen. Record
//! a deliberate change with `INSTA_UPDATE=always`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use quote::ToTokens;
use syn::{
    Attribute, Fields, ImplItem, Item, ItemEnum, ItemImpl, ItemStruct, ItemUse, TraitItem, Type, UseTree, Visibility,
    parse_quote,
};

#[test]
fn tscript() {
    check("interp", "tscript");
}

#[test]
fn tscript_headless() {
    check("headless", "tscript-headless");
}

#[test]
fn tscript_conformance() {
    check("conformance", "tscript-conformance");
}

#[test]
fn tscript_lua() {
    check("lua", "tscript-lua");
}

#[test]
fn tscript_dap() {
    // The only public module, `adapter`, is hidden and makes no promise of stability.
    insta::assert_snapshot!("tscript-dap", surface(root_items_of("dap")));
}

fn check(folder: &str, name: &str) {
    let mut items = items_of(folder);
    let re_exported: Vec<_> = items.iter().flat_map(re_exported_items).collect();
    items.extend(re_exported);
    insta::assert_snapshot!(name, surface(items));
}

fn sources_of(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src")
}

fn items_of(folder: &str) -> Vec<Item> {
    read_items(&sources_of(folder))
}

/// Returns the items outside a crate's public modules, in which an item may have the name of one at the root.
fn root_items_of(folder: &str) -> Vec<Item> {
    let sources = sources_of(folder);
    let root = fs::read_to_string(sources.join("lib.rs")).unwrap();
    let is_public = |path: &Path| root.contains(&format!("pub mod {};", path.file_stem().unwrap().display()));
    children(&sources).filter(|path| !is_public(path)).flat_map(|path| read_items(&path)).collect()
}

/// Returns the declarations and impls of `A` and `B` for an item such as `pub use tscript_files::{A, B}`.
fn re_exported_items(item: &Item) -> Vec<Item> {
    let Item::Use(ItemUse { vis: Visibility::Public(_), tree: UseTree::Path(path), .. }) = item else { return vec![] };
    let Some(mut items) = path.ident.to_string().strip_prefix("tscript_").map(root_items_of) else { return vec![] };
    let names = path.tree.to_token_stream().to_string();
    let is_exported =
        |name: &str| names.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name);
    items.retain_mut(|item| match (name_of(item), item) {
        (Some((_, name)), _) if is_exported(&name) => true,
        // The other types are kept as private types, which hides the impls that mention them.
        (_, Item::Struct(ItemStruct { vis, .. }) | Item::Enum(ItemEnum { vis, .. })) => {
            *vis = Visibility::Inherited;
            true
        }
        (_, Item::Impl(block)) => block.trait_.is_some() || is_exported(&block.self_ty.to_token_stream().to_string()),
        _ => false,
    });
    items
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn read_items(path: &Path) -> Vec<Item> {
    if path.is_dir() {
        children(path).flat_map(|child| read_items(&child)).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items
    } else {
        Vec::new()
    }
}

/// Lists one declaration on each line, grouped by name, so that moving code does not change the snapshot.
fn surface(items: Vec<Item>) -> String {
    let mut groups = BTreeMap::<String, (BTreeSet<String>, BTreeSet<String>)>::new();
    let mut impls = Vec::new();
    let mut private = BTreeSet::new();
    for item in items {
        match (name_of(&item), item) {
            (_, Item::Impl(block)) => impls.push(block),
            (Some((Visibility::Public(_), name)), item) => {
                _ = groups.entry(name).or_default().0.insert(declaration(item))
            }
            (Some((_, name)), Item::Trait(_) | Item::Struct(_) | Item::Enum(_)) => _ = private.insert(name),
            _ => {}
        }
    }
    for block in impls {
        let of_trait = block.trait_.as_ref().map(|(_, path, _)| last_name(path));
        let of_type = match &*block.self_ty {
            Type::Path(named) => Some(last_name(&named.path)),
            _ => None,
        };
        let header = print(ItemImpl { attrs: Vec::new(), items: Vec::new(), ..block.clone() }.into());
        let mut words = header.split(|letter: char| !letter.is_alphanumeric());
        // A private type elsewhere may have the name of a sealed trait.
        let is_private =
            !header.contains("sealed::") && words.any(|word| private.contains(word) && !groups.contains_key(word));
        let owner = of_type.into_iter().chain(of_trait).find(|name| groups.contains_key(name));
        if let Some(owner) = owner.filter(|_| !is_private) {
            groups.entry(owner).or_default().1.extend(members(block));
        }
    }
    let show =
        |(heads, members): (BTreeSet<String>, BTreeSet<String>)| heads.into_iter().chain(members).collect::<String>();
    groups.into_values().map(show).collect::<Vec<_>>().join("\n")
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().unwrap().ident.to_string()
}

fn name_of(item: &Item) -> Option<(Visibility, String)> {
    let (visibility, name) = match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Mod(item) => (&item.vis, &item.ident),
        Item::Static(item) => (&item.vis, &item.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        _ => return None,
    };
    Some((visibility.clone(), name.to_string()))
}

/// Removes every attribute that is not part of the public API.
fn keep_api_attributes(attributes: &mut Vec<Attribute>) {
    attributes
        .retain(|attribute| ["derive", "non_exhaustive", "repr"].iter().any(|name| attribute.path().is_ident(name)));
}

fn hide_private(fields: &mut Fields, are_all_public: bool) {
    let is_public = |field: &syn::Field| are_all_public || matches!(field.vis, Visibility::Public(_));
    let list = match fields {
        Fields::Named(fields) => &mut fields.named,
        Fields::Unnamed(fields) => &mut fields.unnamed,
        Fields::Unit => return,
    };
    *list = std::mem::take(list).into_iter().filter(is_public).collect();
    list.iter_mut().for_each(|field| field.attrs.clear());
}

fn declaration(mut item: Item) -> String {
    match &mut item {
        Item::Struct(item) => {
            keep_api_attributes(&mut item.attrs);
            hide_private(&mut item.fields, false);
        }
        Item::Enum(item) => {
            keep_api_attributes(&mut item.attrs);
            for variant in &mut item.variants {
                keep_api_attributes(&mut variant.attrs);
                hide_private(&mut variant.fields, true);
            }
        }
        Item::Trait(item) => {
            item.attrs.clear();
            for member in &mut item.items {
                match member {
                    TraitItem::Fn(method) => {
                        method.attrs.clear();
                        method.default.iter_mut().for_each(|body| body.stmts.clear());
                    }
                    TraitItem::Const(constant) => constant.attrs.clear(),
                    TraitItem::Type(alias) => alias.attrs.clear(),
                    _ => {}
                }
            }
        }
        Item::Fn(item) => {
            item.attrs.clear();
            item.block.stmts.clear();
        }
        Item::Const(item) => (item.attrs, *item.expr) = (Vec::new(), parse_quote!(_)),
        Item::Static(item) => (item.attrs, *item.expr) = (Vec::new(), parse_quote!(_)),
        Item::Mod(item) => item.attrs.clear(),
        Item::Type(item) => item.attrs.clear(),
        _ => {}
    }
    print(item)
}

fn members(mut block: ItemImpl) -> Vec<String> {
    block.attrs.clear();
    let members = std::mem::take(&mut block.items);
    if block.trait_.is_some() {
        return vec![print(block.into())];
    }
    let as_items = members.iter().filter(|member| matches!(member, ImplItem::Fn(_) | ImplItem::Const(_)));
    let as_items = as_items.map(|member| syn::parse2::<Item>(member.to_token_stream()).unwrap());
    let public = as_items.filter(|item| matches!(name_of(item), Some((Visibility::Public(_), _))));
    public.map(|item| declaration(item).lines().map(|line| format!("    {line}\n")).collect()).collect()
}

fn print(item: Item) -> String {
    prettyplease::unparse(&parse_quote!(#item))
}

//! Data goes one way, from bytes through sensing and the monitor to the view. So do the imports.

use std::fs;
use std::path::{Path, PathBuf};

/// A module imports only from those before it.
const LAYERS: [&str; 10] = [
    "mechanics",
    "sensing",
    "monitor",
    "pipeline",
    "view",
    "config",
    "bag",
    "ros",
    "cli",
    "bin",
];
const NEVER: [(&str, &str); 2] = [("ros", "bag"), ("cli", "ros")];
const SOLE_USERS: [(&str, &str); 4] = [
    ("clarabel", "mechanics"),
    ("serde_yaml", "config"),
    ("r2r", "ros"),
    ("tokio", "ros"),
];
/// These layers are given the time and the bytes, and never fetch them.
const WITHOUT_CLOCK_OR_NETWORK: [&str; 4] = ["mechanics", "sensing", "monitor", "pipeline"];
const CLOCKS_AND_SOCKETS: [&str; 4] = ["Instant", "SystemTime", "TcpStream", "UdpSocket"];

/// The identifiers, braces and commas of the code outside comments and test modules.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines()
        .map(|line| line.split("//").next().unwrap())
        .flat_map(|line| {
            let spaced = line
                .replace('{', " { ")
                .replace('}', " } ")
                .replace(',', " , ")
                .replace("::", " :: ");
            let words = spaced.split(|c: char| !(c.is_alphanumeric() || "_{},:".contains(c)));
            words
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect::<Vec<_>>()
        })
        .collect()
}

/// The first segment of each path that starts at the crate's root, from a module `depth` below it.
fn imported_modules(tokens: &[String], depth: usize) -> Vec<&str> {
    let upwards = ["super", "::"].repeat(depth);
    let mut modules = Vec::new();
    for start in 0..tokens.len() {
        for root in [&["crate", "::"][..], &upwards] {
            if !tokens[start..].iter().take(root.len()).eq(root) {
                continue;
            }
            let (mut nesting, mut is_first) = (0, true);
            for token in &tokens[start + root.len()..] {
                match token.as_str() {
                    "{" => nesting += 1,
                    "}" => nesting -= 1,
                    "," => is_first = nesting == 1,
                    name if std::mem::take(&mut is_first) => modules.push(name),
                    _ => {}
                }
                if nesting == 0 {
                    break;
                }
            }
        }
    }
    modules
}

fn violations(layer: &str, depth: usize, source: &str) -> Vec<String> {
    let rank = |name: &str| LAYERS.iter().position(|&layer| layer == name);
    let tokens = tokens(source);
    let imports = imported_modules(&tokens, depth)
        .into_iter()
        .filter(|&module| rank(module) > rank(layer) || NEVER.contains(&(layer, module)));
    let uses = tokens.iter().map(String::as_str).filter(|&token| {
        SOLE_USERS
            .iter()
            .any(|&(library, user)| token == library && layer != user)
            || WITHOUT_CLOCK_OR_NETWORK.contains(&layer) && CLOCKS_AND_SOCKETS.contains(&token)
            || layer == "mechanics" && token == "fs"
    });
    imports.chain(uses).map(String::from).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                rust_files(&path)
            } else {
                vec![path]
            }
        })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in rust_files(&src) {
        let module = path.strip_prefix(&src).unwrap().with_extension("");
        let parts: Vec<_> = module
            .iter()
            .map(|part| part.to_str().unwrap())
            .filter(|&part| part != "mod")
            .collect();
        let is_test = parts.iter().any(|part| part.ends_with("tests"));
        if parts[0] == "lib" || is_test {
            continue;
        }
        assert!(
            LAYERS.contains(&parts[0]),
            "{} is in no layer",
            path.display()
        );
        for name in violations(parts[0], parts.len(), &fs::read_to_string(&path).unwrap()) {
            found.push(format!("{} uses {name}", path.display()));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn every_way_to_write_a_wrong_import_is_seen() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("sensing", "use crate::monitor::Status;", &["monitor"]),
        (
            "sensing",
            "use crate::{mechanics::{Cone, view}, view, cli::run};",
            &["view", "cli"],
        ),
        (
            "monitor",
            "let x = super::super::config::read();",
            &["config"],
        ),
        ("ros", "use crate::bag;", &["bag"]),
        ("view", "let y: serde_yaml::Value;", &["serde_yaml"]),
        ("monitor", "std::time::Instant::now()", &["Instant"]),
        (
            "monitor",
            "use crate::sensing::Time; // not crate::view",
            &[],
        ),
    ];
    for (layer, source, expected) in cases {
        assert_eq!(violations(layer, 2, source), expected, "{source}");
    }
}

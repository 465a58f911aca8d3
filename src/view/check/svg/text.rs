//! Text that must fit. It is set in a monospaced font, so its width is known without the font.

use std::collections::HashMap;

use unicode_width::UnicodeWidthChar;

use crate::view::printable;

/// The width of a column in the usual monospaced fonts, as a share of the font size.
pub const COLUMN: f64 = 0.61;
/// The columns that a label keeps of each end of a long name.
const LABEL_END: usize = 11;

/// A character that takes no room still counts, or a name of such would have no limit.
fn columns_of(character: char) -> usize {
    character.width().unwrap_or(1).max(1)
}

pub fn columns(text: &str) -> usize {
    text.chars().map(columns_of).sum()
}

fn take_columns(characters: impl Iterator<Item = char>, limit: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |character: &char| {
        used += columns_of(*character);
        used <= limit
    };
    characters.take_while(fits).collect()
}

/// Breaks at spaces, and within a word that is longer than a line.
pub fn wrap(text: &str, limit: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    loop {
        let fitting = take_columns(rest.chars(), limit);
        let length: usize = fitting.into_iter().map(char::len_utf8).sum();
        if length == rest.len() {
            lines.push(rest);
            return lines;
        }
        let end = rest[..length].rfind(' ').map_or(length, |space| space + 1);
        lines.push(&rest[..end]);
        rest = &rest[end..];
    }
}

/// Short forms of the names. Those that would look alike get their number among the others.
pub fn distinct_labels(names: &[String]) -> Vec<String> {
    let shorten = |name: &String| {
        let name = printable(name);
        if columns(&name) <= 2 * LABEL_END + 1 {
            return name;
        }
        let head = take_columns(name.chars(), LABEL_END);
        let tail = take_columns(name.chars().rev(), LABEL_END);
        let kept = head.into_iter().chain(['…']).chain(tail.into_iter().rev());
        kept.collect()
    };
    let short: Vec<String> = names.iter().map(shorten).collect();
    let mut seen = HashMap::<&str, usize>::new();
    let numbered = short.iter().map(|label| {
        if short.iter().filter(|other| *other == label).count() == 1 {
            return label.clone();
        }
        let number = seen.entry(label).or_default();
        *number += 1;
        format!("{label} #{number}")
    });
    numbered.collect()
}

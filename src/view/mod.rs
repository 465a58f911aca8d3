//! Shows verdicts as text, JSON, pages and markers. It decides nothing.

mod escape;

pub(crate) use escape::{escape_markup, printable, printable_lines};

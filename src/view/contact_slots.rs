//! Which column or curve each contact has.

/// Numbers contacts by their first appearance. A simulator can invent names without end, so only
/// the first few get a number.
#[derive(Default)]
pub(super) struct ContactSlots {
    names: Vec<String>,
    overflowed: bool,
}

impl ContactSlots {
    /// Enough for every link of two four-fingered hands.
    pub(super) const MAX: usize = 32;

    pub(super) fn slot(&mut self, name: &str) -> Option<usize> {
        let known = self.names.iter().position(|known| known == name);
        if known.is_some() || self.names.len() == Self::MAX {
            self.overflowed |= known.is_none();
            return known;
        }
        self.names.push(name.to_owned());
        Some(self.names.len() - 1)
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    /// Says so if some contact got no number.
    pub(super) fn overflow_note(&self) -> Option<String> {
        self.overflowed.then(|| {
            format!(
                "only the first {} contacts are shown; --json has them all",
                Self::MAX
            )
        })
    }
}

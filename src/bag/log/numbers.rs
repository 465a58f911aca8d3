//! Numbers with a decimal point or a decimal comma, and dates as seconds since the epoch.

use std::time::UNIX_EPOCH;

/// How spreadsheets and data frames spell a value that is not there.
const ABSENT: [&str; 7] = ["", "-", "na", "n/a", "#n/a", "null", "none"];

pub(super) fn number(cell: &str) -> Option<f64> {
    let parsed = cell
        .parse()
        .or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
    parsed.ok().or_else(|| match cell {
        "true" | "True" | "TRUE" => Some(1.0),
        "false" | "False" | "FALSE" => Some(0.0),
        _ => date(cell),
    })
}

fn date(cell: &str) -> Option<f64> {
    let time = humantime::parse_rfc3339_weak(cell).ok()?;
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs_f64())
}

/// Reads a table's cells, and notices if a point or a comma may be grouping thousands.
#[derive(Default)]
pub(super) struct Numbers {
    /// Semicolons come from places where a point groups thousands.
    points_may_group: bool,
    has_point: bool,
    has_comma: bool,
    has_integer: bool,
    has_fraction: bool,
    /// The first cell that reads either way.
    doubtful: Option<String>,
}

impl Numbers {
    pub fn new(separator: u8) -> Self {
        Self {
            points_may_group: separator == b';',
            ..Self::default()
        }
    }

    pub fn read(&mut self, cell: &str) -> Result<f64, &'static str> {
        if let Some(seconds) = date(cell) {
            return Ok(seconds);
        }
        let Some(value) = number(cell) else {
            let is_absent = ABSENT
                .iter()
                .any(|absent| cell.eq_ignore_ascii_case(absent));
            return is_absent.then_some(f64::NAN).ok_or(
                "is not a plain number; write it without units or thousands separators, and a \
                 date as 2024-05-17 14:03:59.25",
            );
        };
        self.has_point |= cell.contains('.');
        self.has_comma |= cell.contains(',');
        if self.has_point && self.has_comma {
            return Err("is ambiguous, as the numbers have both points and commas; \
                 save them without thousands separators");
        }
        let may_group = self.has_comma || self.points_may_group;
        match cell.split_once(['.', ',']) {
            None => self.has_integer = true,
            Some((_, digits))
                if may_group && digits.len() == 3 && (1.0..1000.0).contains(&value.abs()) =>
            {
                self.doubtful.get_or_insert_with(|| cell.into());
            }
            Some(_) => self.has_fraction = true,
        }
        Ok(value)
    }

    pub fn finish(self) -> Result<(), String> {
        match self
            .doubtful
            .filter(|_| self.has_integer && !self.has_fraction)
        {
            Some(cell) => Err(format!(
                "numbers such as {cell} may have a decimal mark or a thousands separator; \
                 save them without separators, or with another number of decimals"
            )),
            None => Ok(()),
        }
    }
}

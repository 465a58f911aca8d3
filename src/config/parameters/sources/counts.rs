//! The parameters of a `mapped` source that reads raw counts.

use nalgebra::Vector3;

use super::Source;
use crate::config::parameters::reader::kind::{ANY, Kind};
use crate::config::parameters::{Value, ValueType};
use crate::sensing::Baseline;

impl Source<'_, '_> {
    /// `count` is the number of values that the force paths select.
    pub(super) fn baseline(&mut self, count: usize) -> Option<Baseline> {
        let baseline = self
            .declare("baseline", baseline())
            .means(
                "The untouched reading, which is subtracted before scaling: `first` for the first \
                 reading, one number, or one for each value, path by path",
            )
            .fixed()
            .optional()?;
        if let Baseline::Stated(values) = &baseline
            && ![1, count].contains(&values.len())
        {
            let given = values.len();
            let problem = format!("has {given} numbers, and the force paths select {count}");
            self.reader.refuse(&self.key("baseline"), problem);
        }
        Some(baseline)
    }

    pub(super) fn touch_counts(&mut self, force_scale: &Vector3<f64>, mass: f64) -> Option<f64> {
        let counts = self
            .declare("touch_counts", ANY)
            .means(
                "For a pad without a calibration: the sum of counts over its baseline that means \
                 a touch. Negative if pressing lowers the counts",
            )
            .fixed()
            .optional()?;
        if counts.abs() < 1e-9 {
            self.reader
                .refuse(&self.key("touch_counts"), "must not be zero");
        }
        let given = |leaf| (leaf, self.reader.is_given(&self.key(leaf)));
        let need_newtons = [
            given("fields.force"),
            given("force_range"),
            given("noise"),
            ("force_scale", *force_scale != Vector3::repeat(1.0)),
            ("mass", mass > 0.0),
        ];
        for (leaf, _) in need_newtons.into_iter().filter(|(_, is_set)| *is_set) {
            let problem = "needs a calibrated sensor, and touch_counts says that there is none";
            self.reader.refuse(&self.key(leaf), problem);
        }
        Some(counts)
    }
}

fn baseline() -> Kind<Baseline> {
    let expected = "first, a number or a list of numbers, each from -1e9 to 1e9";
    Kind::new(ValueType::Text, expected, |value| {
        let numbers = match value {
            Value::Text(word) if word.trim().eq_ignore_ascii_case("first") => {
                return Some((Baseline::FirstReading, value.clone()));
            }
            Value::Numbers(numbers) => numbers.clone(),
            _ => vec![value.as_number()?],
        };
        let is_valid = numbers.iter().all(|number| ANY.admits(number));
        is_valid.then(|| (Baseline::Stated(numbers), value.clone()))
    })
}

//! Writes the field paths, units and taxels of a `mapped` source.

use nalgebra::Vector3;

use super::Pad;
use crate::config::Value;
use crate::sensing::{RESIDUE, SIGNIFICANT};
use crate::setup::draft::{Draft, number, text, triple};
use crate::setup::series::greatest;
use crate::setup::survey::VendorSensor;

/// Metres across a 3 by 3 PapillArray at 7 mm, and nearly a 4 by 4 uSkin at 4.7 mm.
const PAD_WIDTH: f64 = 0.02;
/// The share of the firmest grip that is a touch: pads keep about 3% of it after a release.
const TOUCH_SHARE: f64 = 0.05;

impl Pad<'_> {
    pub(super) fn write_mapping(&self, vendor: &VendorSensor, pads: &[Pad], draft: &mut Draft) {
        let message_type = text(&self.sensor.message_type);
        draft.detect(&self.key("message_type"), message_type, "");
        let mut fields = match &vendor.force[..] {
            [normal] => vec![("normal_force", text(normal))],
            paths => vec![("force", Value::Texts(paths.into()))],
        };
        if !vendor.torque.is_empty() {
            fields.push(("torque", Value::Texts(vendor.torque.clone())));
        }
        fields.extend(vendor.extras.iter().map(|(key, path)| (*key, text(path))));
        for (key, paths) in fields {
            draft.assume(&self.key(&format!("fields.{key}")), paths, "by name");
        }
        if draft.text(&self.key("fields.friction")).is_some() {
            let why = "a pad's own estimate may lower mu";
            draft.assume("friction.use_estimate", true.into(), why);
        }
        let slip = draft.text(&self.key("fields.slip")).unwrap_or_default();
        if slip.ends_with("slip_state") {
            draft.assume(&self.key("slip_value"), 3.into(), "as on a PapillArray");
            if !draft.states_any("slip_detection.") {
                let remedy = "copy slip_detection and timeout from config/papillarray.yaml";
                draft.report_missing("the hub's slip services", remedy);
            }
        }
        if vendor.is_flat {
            let remedy = "check which values are whose; --pads says how many pads share them";
            draft.report_missing(&format!("the order in {}", self.sensor.topic), remedy);
        }
        match self.units {
            Some(units) => units.write(&self.key(""), !vendor.torque.is_empty(), draft),
            None => self.write_counts(pads, draft),
        }
        if vendor.taxels > 0 {
            self.write_grid(vendor.taxels, draft);
        }
    }

    /// One threshold serves the hand, since a pad that was not pressed shows none.
    fn write_counts(&self, pads: &[Pad], draft: &mut Draft) {
        let counted = || pads.iter().filter(|pad| pad.reads_counts());
        // All the noise is on one axis of the three, and a touch ends at half of the threshold.
        let noise =
            2.0 * SIGNIFICANT * 3f64.sqrt() * greatest(counted().map(|pad| pad.press.noise));
        let touch = noise.max(TOUCH_SHARE * greatest(counted().map(|pad| pad.press.grip)));
        draft.assume(&self.key("baseline"), text("first"), "free at the start");
        let key = self.key("touch_counts");
        draft.detect(&key, number(touch, 3), "from the readings");
        let remedy = "for margins, give squeeze.force, or force_scale in place of touch_counts";
        draft.report_missing("the pads' calibration", remedy);
    }

    /// The squarest grid, across the normal.
    fn write_grid(&self, count: usize, draft: &mut Draft) {
        let rows = (1..=count.isqrt()).rfind(|rows| count.is_multiple_of(*rows));
        let rows = rows.unwrap_or(1);
        let pitch = PAD_WIDTH / (count / rows) as f64;
        let (normal, _) = self.normal_and_sign();
        let up = normal.cross(&Vector3::ith((normal.iamax() + 1) % 3, pitch));
        for (leaf, value) in [
            ("taxels.rows", rows.into()),
            ("taxels.columns", (count / rows).into()),
            ("taxels.row_step", triple(&-up, 4)),
            ("taxels.column_step", triple(&up.cross(&normal), 4)),
        ] {
            draft.assume(&self.key(leaf), value, "line by line from the top left");
        }
        // The default suits a few taxels, and a camera's hundreds share the same grip.
        if count > 64 && !self.reads_counts() {
            let least = number(RESIDUE * self.press.grip / count as f64, 5);
            draft.detect(&self.key("taxel_min_force"), least, "from the grip");
        }
        let remedy = "take them from the data sheet; they decide the torsion";
        draft.report_missing("the taxels' order and spacing", remedy);
    }
}

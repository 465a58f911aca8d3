//! Writes the field paths, units and taxels of a `mapped` source.

use nalgebra::Vector3;

use super::Pad;
use crate::config::Value;
use crate::setup::draft::{Draft, text, triple};
use crate::setup::survey::VendorSensor;
use crate::setup::units::write_force_scale;

/// Metres between the taxels of a 3 by 3 PapillArray, and of a uSkin.
const PILLAR_PITCH: f64 = 0.007;
const TAXEL_PITCH: f64 = 0.0047;

impl Pad {
    pub(super) fn write_mapping(&self, vendor: &VendorSensor, draft: &mut Draft) {
        draft.detect(
            &self.key("message_type"),
            text(&self.sensor.message_type),
            "",
        );
        let by_name = "by the field's name";
        match &vendor.force[..] {
            [normal] => draft.assume(&self.key("fields.normal_force"), text(normal), by_name),
            paths => draft.assume(
                &self.key("fields.force"),
                Value::Texts(paths.to_vec()),
                by_name,
            ),
        }
        if !vendor.torque.is_empty() {
            draft.assume(
                &self.key("fields.torque"),
                Value::Texts(vendor.torque.clone()),
                by_name,
            );
        }
        for (key, path) in &vendor.extras {
            draft.assume(&self.key(&format!("fields.{key}")), text(path), by_name);
            if *key == "friction" {
                draft.assume(
                    "friction.use_estimate",
                    Value::Bool(true),
                    "a pad's own estimate may lower mu",
                );
            }
            if path.ends_with("slip_state") {
                if !draft.states_any("slip_detection.") {
                    draft.report_missing(
                        "the hub's slip services",
                        "copy slip_detection and timeout from config/papillarray.yaml",
                    );
                }
                draft.assume(
                    &self.key("slip_value"),
                    Value::Integer(3),
                    "as on a PapillArray",
                );
            }
        }
        write_force_scale(&self.key("force_scale"), self.force_scale, draft);
        if self.torque_scale != 1.0 && !vendor.torque.is_empty() {
            draft.assume(
                &self.key("torque_scale"),
                Value::Double(self.torque_scale),
                "too large for newton metres",
            );
        }
        if vendor.taxels > 0 {
            self.write_grid(vendor.taxels, draft);
        }
    }

    /// The squarest grid, across the normal.
    fn write_grid(&self, count: usize, draft: &mut Draft) {
        let rows = (1..=count.isqrt())
            .rfind(|rows| count.is_multiple_of(*rows))
            .unwrap_or(1);
        let pitch = if count == 9 {
            PILLAR_PITCH
        } else {
            TAXEL_PITCH
        };
        let (normal, _) = self.normal_and_sign();
        let up = normal.cross(&Vector3::ith((normal.iamax() + 1) % 3, pitch));
        let why = "read line by line from the top left";
        draft.assume(
            &self.key("taxels.rows"),
            Value::Integer(rows as i64),
            &format!("of {count} taxels"),
        );
        draft.assume(
            &self.key("taxels.columns"),
            Value::Integer((count / rows) as i64),
            "",
        );
        draft.assume(&self.key("taxels.row_step"), triple(&-up, 4), why);
        draft.assume(
            &self.key("taxels.column_step"),
            triple(&up.cross(&normal), 4),
            "",
        );
        draft.report_missing(
            "the taxels' order and spacing",
            "take them from the data sheet; they decide the torsion",
        );
    }
}

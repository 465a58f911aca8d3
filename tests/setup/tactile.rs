//! Pads in raw counts, flat arrays, and hands with many pads.

use super::*;
use crate::bag::{Bag, record};
use crate::routine::{MU, SECONDS, SIDES, force, opening, send_hand, upright};

const FLAT: (&str, &str) = ("std_msgs/msg/Float32MultiArray", "");

/// A `Float32MultiArray` with dimensions of these sizes.
fn flat(sizes: &[u32], data: Vec<f32>) -> impl serde::Serialize {
    let dimensions: Vec<_> = sizes.iter().map(|size| ("", *size, 0u32)).collect();
    (dimensions, 0u32, data)
}

/// Each of a pad's taxels, on a baseline of its own.
fn counts(bag: &mut Bag, taxels: usize, squeeze: f64) -> Vec<f32> {
    let taxel = |index| 9000.0 + 50.0 * index as f64 + 40.0 * squeeze + bag.noise(3.0).x;
    (0..taxels).map(taxel).map(|counts| counts as f32).collect()
}

impl Setup {
    /// The routine, by pads that know no newtons.
    #[track_caller]
    pub fn assert_counts_are_judged(&self) {
        self.assert_states(0.3, 1.0, &["empty"]);
        self.assert_states(1.6, 3.4, &["touching"]);
        self.assert_states(4.0, 4.4, &["empty"]);
        self.assert_states(9.7, 10.4, &["lost"]);
        assert!(
            self.statuses
                .iter()
                .all(|status| status["load_margin"].is_null())
        );
        assert_eq!(self.statuses.last().unwrap()["grasp_id"], 2);
    }
}

#[test]
fn raw_counts_get_a_baseline_and_no_newtons() {
    const TSF: (&str, &str) = (
        "robotiq_tsf/msg/StaticData",
        "Taxels[2] taxels\n===\nMSG: robotiq_tsf/Taxels\nuint16[28] values",
    );
    let bag = record(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        let pads = [(); 2].map(|()| {
            let counts = counts(bag, 28, force(time, 1.0).x);
            std::array::from_fn::<_, 28, _>(|taxel| counts[taxel] as u16)
        });
        bag.send("/TactileSensor/StaticData", TSF, &pads);
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    setup.assert_text("sources.pad_1.fields.normal_force", "taxels[1].values[]");
    setup.assert_text("sources.pad_1.frame", "right_pad");
    setup.assert_text("sources.pad_1.baseline", "first");
    setup.assert_counts_are_judged();
}

#[test]
fn a_hand_may_have_more_than_six_pads() {
    const HAND: (&str, &str) = (
        "unitree_hg/msg/HandState",
        "PressSensorState[] press_sensor_state\n===\nMSG: unitree_hg/PressSensorState\n\
         float32[12] pressure\nfloat32[12] temperature",
    );
    let bag = record(SECONDS, |bag, time| {
        bag.joint("finger_joint", opening(time));
        let pad = |index| {
            let squeeze = if [2, 8].contains(&index) {
                force(time, 1.0).x
            } else {
                0.0
            };
            let pressures: [f32; 12] = counts(bag, 12, squeeze).try_into().unwrap();
            [pressures, [30.0; 12]]
        };
        let pads: Vec<_> = (0..9).map(pad).collect();
        bag.send("/lf/dex3/left/state", HAND, &pads);
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    assert_eq!(setup.count_sources(), 9);
    setup.assert_counts_are_judged();
}

#[test]
fn a_flat_array_is_cut_by_its_layout_by_tf_or_as_stated() {
    let recording = |sizes: &[u32], has_frames: bool| {
        let bag = record(SECONDS, |bag, time| {
            let data = counts(bag, 48, force(time, 1.0).x);
            bag.send("/hand/touch", FLAT, &flat(sizes, data));
            if has_frames {
                send_hand(bag, time, "", upright);
            } else {
                bag.joint("finger_joint", opening(time));
            }
        });
        Folder::with("bag.mcap", bag)
    };
    let bare = recording(&[], false);
    bare.assert_refused("bag.mcap", &["/hand/touch", "--pads", "48 values"]);
    for setup in [
        recording(&[2, 24], false).set_up("bag.mcap", &[]),
        recording(&[], true).set_up("bag.mcap", &[]),
        bare.set_up("bag.mcap", &["--pads", "2"]),
    ] {
        assert_eq!(setup.count_sources(), 2);
        assert!(setup.file.contains("\"data[24:48]\""), "{}", setup.file);
        setup.assert_counts_are_judged();
    }
}

#[test]
fn a_camera_fingertip_s_flat_forces_are_read_by_strides() {
    let bag = record(SECONDS, |bag, time| {
        send_hand(bag, time, "", upright);
        for (name, side) in SIDES {
            let force = upright(side).inverse() * force(time, side) / 100.0;
            let taxels = (0..100).flat_map(|_| <[f32; 3]>::from((force + bag.noise(2e-4)).cast()));
            let message = flat(&[], taxels.collect());
            bag.send(&format!("/xense/{name}/force"), FLAT, &message);
        }
    });
    let setup = Folder::with("bag.mcap", bag).set_up("bag.mcap", &[]);
    let paths = [0, 1, 2].map(|first| format!("data[{first}:300:3]"));
    assert_eq!(
        *setup.get("sources.left.fields.force"),
        Value::Texts(paths.into())
    );
    setup.assert_within("sources.left.mu", 0.9 * MU, 1.01 * MU);
    setup.assert_load(2.5, 4.0);
    setup.assert_states(9.6, 10.4, &["lost"]);
}

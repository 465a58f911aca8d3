//! Keeps one sensor for each finger. A second would count as a finger too, and double the load.

use std::cmp::Reverse;

use crate::setup::draft::Draft;
use crate::setup::names::{PROCESSING_WORDS, are_named_alike, mentions, place_words};
use crate::setup::pads::Pad;
use crate::setup::survey::Survey;

/// `frames` are those of all the sensors.
fn may_share_a_finger(kept: &Pad, pad: &Pad, frames: &[String], survey: &Survey) -> bool {
    let is_fixed = |frame: &String| survey.is_rigid(&kept.frame, frame);
    let moves = |frame: &String| survey.furthest(&kept.frame, frame).is_some() && !is_fixed(frame);
    if kept.sensor.topic == pad.sensor.topic || moves(&pad.frame) {
        return false;
    }
    let [one, other] = [kept, pad].map(|pad| place_words(&pad.label()));
    // As `left` and `left_lp`. A further number would be a further sensor's.
    let mut further = one.symmetric_difference(&other);
    let is_variant = (one.is_subset(&other) || other.is_subset(&one))
        && further.all(|word| !word.contains(char::is_numeric));
    // A frame that all sensors name is the hand's, and no finger's.
    let shares_frame = kept.frame == pad.frame && frames.iter().any(|frame| *frame != pad.frame);
    let shares_link = shares_frame || is_fixed(&pad.frame) && frames.iter().any(moves);
    let is_unplaced = survey.tree.knows(&kept.frame) && !survey.tree.knows(&pad.frame);
    let is_other_kind = kept.sensor.message_type != pad.sensor.message_type;
    one == other
        || (is_variant || shares_frame) && kept.press.is_like(&pad.press)
        || is_other_kind && (shares_link || is_unplaced)
}

pub fn leave_out(pads: &mut Vec<Pad>, survey: &Survey, draft: &mut Draft) -> Result<(), String> {
    let frames: Vec<_> = pads.iter().map(|pad| pad.frame.clone()).collect();
    pads.sort_by_key(|pad| {
        let is_placed = survey.tree.knows(&pad.frame);
        let has_taxels = pad.sensor.taxels() > 0;
        // A filter's delay would come on top of the monitor's own.
        let is_raw = !mentions(&pad.sensor.topic, PROCESSING_WORDS);
        // A finger's collision also shows on the other's topic, while the two meet.
        let touches = pad.sensor.readings.times.len() * usize::from(pad.sensor.gives_points());
        let merit = (is_placed, pad.has_shear_axes, has_taxels, is_raw, touches);
        (Reverse(merit), pad.sensor.topic.len())
    });
    for pad in std::mem::take(pads) {
        let is_copy = |kept: &&Pad| may_share_a_finger(kept, &pad, &frames, survey);
        let is_namesake = |kept: &&Pad| are_named_alike(&kept.label(), &pad.label());
        let Some(kept) = pads.iter().filter(is_copy).max_by_key(is_namesake) else {
            pads.push(pad);
            continue;
        };
        let why = format!(
            "it may sense the same finger as {}; --only chooses",
            kept.sensor.topic
        );
        draft.leave_out(&pad.sensor.topic, &why);
    }
    pads.sort_by_key(|pad| pad.sensor.order());

    let of_kind = |points| pads.iter().find(|pad| pad.sensor.gives_points() == points);
    match of_kind(true).zip(of_kind(false)) {
        Some((points, force)) if survey.choice.only.is_empty() => Err(format!(
            "{} and {} may sense the same finger; choose the hand's sensors with --only",
            points.sensor.topic, force.sensor.topic
        )),
        _ => Ok(()),
    }
}

//! Colours from the palette of Okabe and Ito, which stay apart with every common colour blindness.

use crate::monitor::State;

pub(super) type Rgb = [u8; 3];

pub(super) const BLUE: Rgb = [0, 114, 178];
pub(super) const SKY: Rgb = [86, 180, 233];
pub(super) const GREEN: Rgb = [0, 158, 115];
pub(super) const YELLOW: Rgb = [240, 228, 66];
pub(super) const ORANGE: Rgb = [230, 159, 0];
pub(super) const VERMILION: Rgb = [213, 94, 0];
pub(super) const PURPLE: Rgb = [204, 121, 167];
pub(super) const GREY: Rgb = [150, 150, 150];
pub(super) const INK: Rgb = [34, 34, 34];
pub(super) const WHITE: Rgb = [235, 235, 235];

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn state_colour(state: State) -> Rgb {
    match state {
        State::NoData | State::Paused => GREY,
        State::Empty => WHITE,
        State::Touching => BLUE,
        State::Stable => SKY,
        State::Marginal => YELLOW,
        State::Slipping => VERMILION,
        State::Lost => PURPLE,
    }
}

use super::*;
use crate::monitor::State;
use crate::picks::fixtures::{finger, stable_pinch};

/// An hour of picks of 3 s, each marginal for a moment. The one with the id `dropped` is lost.
fn an_hour(contacts: usize, dropped: u32) -> (Report, Picks) {
    let (mut report, mut picks) = (Report::default(), Picks::default());
    let mut status = stable_pinch();
    status.contacts = (0..contacts).map(|i| finger(&i.to_string(), 1.0)).collect();
    for step in 0..72_000 {
        status.time = i64::from(step) * 50_000_000;
        status.grasp_id = 1 + step / 60;
        status.state = match step % 60 {
            10 | 20 | 30 => State::Marginal,
            50.. if status.grasp_id == dropped => State::Lost,
            50.. => State::Empty,
            _ => State::Stable,
        };
        let event = Event::Status(Box::new(status.clone()));
        picks.observe(&event);
        report.observe(&event, &picks);
    }
    (report, picks)
}

#[test]
fn a_late_drop_keeps_its_close_up_and_events_in_a_page_of_bounded_size() {
    for contacts in [2, 32] {
        let (report, picks) = an_hour(contacts, 1100);
        let close_up = &report.close_ups[&1100].trace;
        assert_eq!((close_up.end, close_up.is_thinned()), (3301.0, false));
        assert_eq!(report.entries[&1100].len(), 8);
        assert!(report.close_ups.len() <= MAX_CLOSE_UPS + 1 && report.entries_left_out > 0);

        let provenance = Provenance {
            title: "",
            warnings: &[],
            parameters: &[],
        };
        let mut page = Vec::new();
        report.write(&mut page, &picks, &provenance).unwrap();
        let page = String::from_utf8(page).unwrap();
        let first_row = page.split("<tr data-pick=").nth(1).unwrap();
        assert!(first_row.starts_with("1100>"));
        assert!(page.len() < 12_000_000, "{}", page.len());
    }
}

use serde_json::Value;

use super::*;
use crate::monitor::State;
use crate::picks::fixtures::{finger, stable_pinch};

/// The page of an hour of picks of 3 s, each marginal for a moment. The one with the id `dropped` is lost.
fn an_hour(contacts: usize, dropped: u32) -> String {
    let (mut report, mut picks) = (Report::new().unwrap(), Picks::default());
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
        report.observe(&event, &picks).unwrap();
    }
    let provenance = Provenance {
        title: "",
        warnings: &[],
        parameters: &[],
    };
    let mut page = Vec::new();
    report.write(&mut page, &picks, &provenance).unwrap();
    String::from_utf8(page).unwrap()
}

fn chart_of(page: &str, pick: u32) -> Value {
    let (_, rest) = page
        .split_once(&format!("<script id=chart-{pick} "))
        .unwrap();
    serde_json::from_str(rest.split(['>', '<']).nth(1).unwrap()).unwrap()
}

#[test]
fn a_late_drop_keeps_every_status_and_event_and_the_mildest_pick_a_trace_in_a_bounded_page() {
    for contacts in [2, 32] {
        let page = an_hour(contacts, 1100);
        let first_row = page.split("<tr data-pick=").nth(1).unwrap();
        assert!(first_row.starts_with("1100>"));
        let every_status: Vec<_> = (3_296_500..=3_299_950).step_by(50).collect();
        assert_eq!(chart_of(&page, 1100)["starts"], Value::from(every_status));
        assert_eq!(page.matches(" s<td>1100<td>").count(), 8);
        assert!(page.contains("events are left out"));

        let mildest = chart_of(&page, 1200);
        assert!(mildest["starts"].as_array().unwrap().len() >= 15);
        assert!(contacts == 2 || mildest["curves"][0]["owner"] == "all contacts");
        assert!(page.len() < 12_000_000, "{}", page.len());
    }
}

#[test]
fn a_state_is_found_by_its_code() {
    assert_eq!(samples::STATES, State::ALL);
}

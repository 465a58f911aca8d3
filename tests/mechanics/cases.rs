//! Scenes whose answers come from Qhull, HiGHS, ECOS and SCS.

use grasp_monitor::{Analysis, Scene, analyze, parse_scene};
use serde_json::{Value, json};

pub struct Case {
    pub name: String,
    pub scene: Scene,
    expect: Value,
}

pub fn all() -> impl Iterator<Item = Case> {
    let files = [
        include_str!("../data/cases/textbook.jsonl"),
        include_str!("../data/cases/random.jsonl"),
    ];
    files.into_iter().flat_map(str::lines).map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        Case {
            name: case["name"].to_string(),
            scene: parse_scene(&case["scene"].to_string()).unwrap(),
            expect: case["expect"].clone(),
        }
    })
}

fn results(analysis: &Analysis) -> Value {
    json!({
        "force_closure": analysis.force_closure.as_ref().map(|closure| closure.is_closed()),
        "form_closure": analysis.form_closure.as_ref().map(|closure| closure.is_closed()),
        "epsilon": analysis.epsilon.map(|bounds| bounds.lower),
        "holds": analysis.equilibrium.as_ref().map(|equilibrium| equilibrium.holds()),
        "load_margin": analysis.load_margin,
        "required_force": analysis.required_force,
        "disturbance_margin": analysis.disturbance_margin.map(|bounds| bounds.lower),
    })
}

fn agrees(key: &str, got: &Value, want: &Value) -> bool {
    match (key, got.as_f64(), want.as_f64()) {
        ("epsilon", Some(got), Some(want)) => (got - want).abs() <= 1e-6,
        ("disturbance_margin", Some(got), Some(want)) => {
            0.99 * want - 1e-5 <= got && got <= want + 1e-5
        }
        (_, Some(got), Some(want)) => (got - want).abs() <= 1e-6 + 1e-4 * want,
        _ => got == want,
    }
}

#[test]
fn every_reference_answer_is_matched() {
    let mut faults = Vec::new();
    for case in all() {
        let analysis = analyze(&case.scene).unwrap();
        if !analysis.undecided.is_empty() {
            faults.push(format!("{}: undecided {:?}", case.name, analysis.undecided));
        }
        let got = results(&analysis);
        for (key, want) in case.expect.as_object().unwrap() {
            if !agrees(key, &got[key], want) {
                faults.push(format!("{}: {key} is {}, not {want}", case.name, got[key]));
            }
        }
    }
    assert_eq!(all().count(), 190);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

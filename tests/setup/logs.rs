//! Plain tables of samples, without ROS.

use super::*;
use crate::routine::{MU, SECONDS, SIDES, force, opening, upright};

const HEADER: &str = "time,left_fx,left_fy,left_fz,right_fx,right_fy,right_fz,gripper,note";

/// With `per_second` units of time in a second, and `per_newton` of force in a newton.
fn log(per_second: f64, per_newton: f64) -> String {
    let mut log = format!("{HEADER}\n");
    for step in 0..(SECONDS * 100.0) as usize {
        let time = step as f64 / 100.0;
        log += &format!("{:.2}", time * per_second);
        for (_, side) in SIDES {
            let force = upright(side).inverse() * force(time, side) * per_newton;
            log += &format!(",{:.3},{:.3},{:.3}", force.x, force.y, force.z);
        }
        log += &format!(",{:.4},ok\n", opening(time));
    }
    log
}

#[test]
fn a_log_is_set_up_and_judged_without_transforms() {
    for per_newton in [1.0, 1000.0] {
        let setup = Folder::with("log.csv", log(1.0, per_newton)).set_up("log.csv", &[]);
        setup.assert_within("sources.left.mu", 0.95 * MU, MU);
        setup.assert_text("gripper.joint", "gripper");
        setup.assert_routine_is_judged();
        let load = setup
            .statuses
            .iter()
            .find(|status| status["t"].as_f64() > Some(2.5));
        let weight = load.unwrap()["load"]["force"]["z"].as_f64().unwrap();
        assert!((weight + 4.0).abs() < 0.05, "{weight}");
    }
}

#[test]
fn sensors_may_be_named_in_any_alphabet() {
    let table = log(1.0, 1.0)
        .replace("left", "левый")
        .replace("right", "правый");
    let setup = Folder::with("log.csv", table).set_up("log.csv", &[]);
    setup.assert_routine_is_judged();
}

#[test]
fn columns_that_read_alike_are_named() {
    let header = "time,Fx (left),Fy (left),Fz (left),Fx (right),Fy (right),Fz (right),gripper,note";
    let table = log(1.0, 1.0).replace(HEADER, header);
    let findings = Folder::with("log.csv", table)
        .set_up("log.csv", &[])
        .findings;
    assert!(
        findings.contains("the column Fx (right) reads like Fx (left)"),
        "{findings}"
    );
}

#[test]
fn a_log_of_taxels_is_an_array() {
    let mut table = String::new();
    for (row, line) in log(1.0, 1.0 / 9.0).lines().enumerate() {
        let cells: Vec<_> = line.split(',').collect();
        let taxel = |number| {
            cells[1..7].iter().map(move |cell| {
                if row == 0 {
                    format!(",{cell}{number}")
                } else {
                    format!(",{cell}")
                }
            })
        };
        table += &format!(
            "{}{}\n",
            cells[0],
            (0..9).flat_map(taxel).collect::<String>()
        );
    }
    let setup = Folder::with("log.csv", table).set_up("log.csv", &[]);
    assert_eq!(*setup.get("sources.left.taxels.rows"), Value::Integer(3));
    setup.assert_routine_is_judged();
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let clean = log(1.0, 1.0);
    let folder = Folder::with("log.csv", &clean);
    let expected = folder.set_up("log.csv", &[]).statuses;
    let variants = [
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('\n', "\r\n"),
        clean.replace(',', "   "),
        format!(
            "\u{feff}Trial 7, 2 pads\nRate,100\n\n{}",
            clean.replace('\n', "\n,,,\n\n")
        ),
        clean.replacen("note\n", "note\ns,N,N,N,N,N,N,m,\n", 1),
        format!("# {clean}10.5,0.0"),
        log(1e3, 1.0),
        log(1e9, 1.0),
    ];
    for (index, variant) in variants.iter().enumerate() {
        folder.write("other.csv", variant);
        assert!(folder.replay("other.csv") == expected, "variant {index}");
    }
}

#[test]
fn an_unclear_log_gets_its_cause() {
    let clean = log(1.0, 1.0);
    let folder = Folder::with("log.csv", &clean);
    folder.set_up("log.csv", &[]);
    let semicolons = clean.replace(',', ";");
    for (variant, cause) in [
        (clean.replace('.', ","), "with decimal commas"),
        (
            semicolons.replace("\n0.05;", "\n\n0,05;"),
            "line 8, column time: \"0,05\" is ambiguous",
        ),
        (
            clean.replace("\n0.05,", "\n12:00:00,"),
            "line 7, column time",
        ),
        (
            clean.replace("\n5.00,", "\n1.00,"),
            "line 502: the time goes back",
        ),
        (
            clean.replace("left_fz", "left_z"),
            "no column left_fz, only time, left_fx",
        ),
        (clean.replacen(HEADER, "", 1), "no header"),
        (
            clean.replace("\n0.05,", "\n#REF!,"),
            "line 7, column time: \"#REF!\"",
        ),
        (
            format!("{HEADER}\n0,0,0,\"1,200\",0,0,950,0,\n10,0,0,990,0,0,950,0,"),
            "such as 1,200",
        ),
        (log(1e-9, 1.0), "hardly change"),
    ] {
        folder.write("other.csv", variant);
        let message = folder.refusal(&["replay", "other.csv", "--params", "hand.yaml"]);
        assert!(message.contains(cause), "{message}");
    }
    folder.write("other.csv", "t,a,b\n0,1,2\n0.01,1,2\n");
    assert!(
        folder
            .refusal(&["setup", "other.csv"])
            .contains("has the columns t, a, b")
    );
}

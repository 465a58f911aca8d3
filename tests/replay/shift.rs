//! A shift of many picks, made here so that each one's outcome and cause are known.

use std::io::{BufWriter, Read};
use std::process::Stdio;

use grasp_monitor::internals::sensing::messages::{Header, Wrench, WrenchStamped};
use rand::prelude::*;

use super::*;

const PARAMETERS: &str = "/**:
  ros__parameters:
    grasp_frame: palm
    rate: 50
    sources:
      left: {type: wrench, topic: /left, position: [-0.02, 0.0, 0.0], normal: [1, 0, 0], mu: 0.6, torsion: 0.004, force_on: object}
      right: {type: wrench, topic: /right, position: [0.02, 0.0, 0.0], normal: [-1, 0, 0], mu: 0.6, torsion: 0.004, force_on: object}
";
const RATE: u64 = 100;
const SECONDS_A_PICK: u64 = 4;
const TROUBLES: [&str; 6] = [
    "fading squeeze",
    "growing load",
    "twist",
    "jolt",
    "vibration",
    "sensor fault",
];

/// Every seventh pick has trouble, of each kind in turn.
fn cause_of(pick: u64) -> &'static str {
    if pick.is_multiple_of(7) {
        TROUBLES[(pick / 7) as usize % TROUBLES.len()]
    } else {
        ""
    }
}

fn outcome_of(cause: &str) -> &'static str {
    match cause {
        "" | "sensor fault" => "released",
        _ => "lost",
    }
}

/// A finger's squeeze, shear and torque at `t`, in shares of 10 N, its friction and its torsion.
fn demands(cause: &str, t: f64) -> [f64; 3] {
    let ramp = |from: f64, to: f64| ((t - from) / (to - from)).clamp(0.0, 1.0);
    let closed = ramp(0.3, 0.35);
    let carried = 0.35 * ramp(0.55, 0.7);
    let trouble = ramp(1.5, 2.5);
    let swing = (std::f64::consts::TAU * 5.0 * t).sin().abs();
    match cause {
        "fading squeeze" => [closed - 0.75 * trouble, carried, 0.0],
        "growing load" => [closed, carried + 0.8 * trouble, 0.0],
        "twist" => [closed, carried, 1.1 * trouble],
        "jolt" => [closed, carried + 0.8 * ramp(2.2, 2.23), 0.0],
        "vibration" => [closed, carried + 0.8 * trouble * swing, 0.0],
        _ => [
            closed - ramp(2.8, 2.9),
            carried - 0.35 * ramp(2.3, 2.5),
            0.0,
        ],
    }
}

/// The object slides from when friction runs out, and is gone a tenth of a second later.
fn record(picks: u64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("params.yaml", PARAMETERS);
    let file = BufWriter::new(fs::File::create(sandbox.path("bag.mcap")).unwrap());
    let mut writer = mcap::Writer::new(file).unwrap();
    let kind = "geometry_msgs/msg/WrenchStamped";
    let schema = writer.add_schema(kind, "ros2msg", b"").unwrap();
    let mut channel = |name| writer.add_channel(schema, name, "cdr", &Default::default());
    let fingers = [("/left", 1.0), ("/right", -1.0)].map(|(n, side)| (channel(n).unwrap(), side));
    let mut random = StdRng::seed_from_u64(1);
    for pick in 1..=picks {
        let mut gone_at = f64::INFINITY;
        for step in 0..SECONDS_A_PICK * RATE {
            let (cause, t) = (cause_of(pick), step as f64 / RATE as f64);
            let [squeeze, shear, torque] = demands(cause, t);
            let excess = (shear.hypot(torque) / squeeze).max(1.0);
            if excess > 1.0 {
                gone_at = gone_at.min(t + 0.1);
            }
            let present = f64::from(t < gone_at);
            let [shear, torque] = [shear, torque].map(|share| present * share / excess);
            let second = 1_700_000_000 + (pick - 1) * SECONDS_A_PICK;
            let time = second * 1_000_000_000 + step * 1_000_000_000 / RATE;
            for (channel_id, side) in fingers {
                if cause == "sensor fault" && side > 0.0 && (1.5..1.9).contains(&t) {
                    continue;
                }
                let force = [10.0 * side * present * squeeze, 0.0, 6.0 * shear];
                let force = force.map(|part| part + random.random_range(-0.02..0.02));
                // About the palm's origin, which is 20 mm from the finger.
                let torque = [
                    0.04 * torque,
                    0.02 * side * force[2],
                    -0.02 * side * force[1],
                ];
                let header = mcap::records::MessageHeader {
                    channel_id,
                    sequence: 0,
                    log_time: time,
                    publish_time: time,
                };
                let bytes = serialized(time, Wrench { force, torque });
                writer.write_to_known_channel(&header, &bytes).unwrap();
            }
        }
    }
    writer.finish().unwrap();
    sandbox
}

fn serialized(time: u64, wrench: Wrench) -> Vec<u8> {
    let header = Header {
        sec: (time / 1_000_000_000) as i32,
        nanosec: (time % 1_000_000_000) as u32,
        frame_id: "palm".into(),
    };
    let mut bytes = vec![0, 1, 0, 0];
    let message = WrenchStamped { header, wrench };
    cdr_encoding::to_writer::<_, byteorder::LittleEndian, _>(&mut bytes, &message).unwrap();
    bytes
}

/// In KiB. The table is printed last and overfills the pipe, so the process waits to be measured.
fn peak_memory(sandbox: &Sandbox) -> u64 {
    let options = ["--csv", "--picks", "picks.csv", "--report", "out.html"];
    let mut command = sandbox.command("bag.mcap", &options);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut table = child.stdout.take().unwrap();
    table.read_exact(&mut [0]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(table);
    assert!(child.wait().unwrap().success());
    let peak = status.split("VmHWM:").nth(1).unwrap();
    peak.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn each_of_500_picks_gets_its_outcome_and_cause_in_flat_memory() {
    let (short, long) = (record(50), record(500));
    let peaks = [&short, &long].map(peak_memory);
    println!("peak memory for 50 and 500 picks: {peaks:?} KiB");
    assert!(peaks[1] < peaks[0] * 5 / 4, "{peaks:?}");

    let rows = rows_of(&long.read("picks.csv"));
    assert_eq!(rows.len(), 500);
    for (pick, row) in (1..).zip(&rows) {
        let cause = cause_of(pick);
        assert_eq!(
            [&row["grasp_id"], &row["outcome"], &row["cause"]],
            [&pick.to_string(), outcome_of(cause), cause],
            "{row:?}"
        );
    }
    let page = long.read("out.html");
    assert!(
        page.contains("<td>1999.") || page.contains("<td>1998."),
        "the last pick's events"
    );
}

#[test]
fn many_picks_are_totalled_and_listed_ahead_of_the_timeline() {
    let run = record(15).replay(&[]);
    let parts: Vec<_> = run.printed().split("\n\n").collect();
    let [totals, table, timeline, _summary] = parts[..] else {
        panic!("{}", run.stdout);
    };
    assert_eq!(
        totals,
        "1 lost: growing load (pick 7)\n1 lost: twist (pick 14)\n13 released without trouble"
    );
    let row = table.lines().nth(7).unwrap();
    assert!(row.starts_with("7 ") && row.contains("2023-11-14 22:13:44"));
    let losses = timeline.lines().filter(|line| line.contains("LOST"));
    let picks: Vec<_> = losses.map(|line| line[..7].trim()).collect();
    assert_eq!(picks, ["pick 7", "pick 14"]);
}

#[test]
fn one_pick_limits_every_output() {
    let sandbox = record(9);
    let all = sandbox.replay(&["--json", "--picks", "all.csv"]).statuses();
    let row = rows_of(&sandbox.read("all.csv")).remove(6);
    let [start, end] = ["start", "end"].map(|column| row[column].parse::<f64>().unwrap());
    let options = ["--pick", "7", "--json", "--picks", "one.csv"];
    let some = sandbox.replay(&options).statuses();
    assert_eq!(rows_of(&sandbox.read("one.csv")), [row]);
    let is_near = |status: &Value| {
        (start - 0.500_001..end + 0.500_001).contains(&status["t"].as_f64().unwrap())
    };
    assert!(some == all.into_iter().filter(is_near).collect::<Vec<_>>());

    let run = sandbox.replay(&["--pick", "7"]);
    let loss = run.printed().lines().find(|line| line.contains("LOST"));
    assert!(loss.unwrap().trim().starts_with("26."), "{}", run.stdout);
    sandbox
        .replay(&["--pick", "10", "--report", "out.html"])
        .assert_refused(&["no pick 10", "has 9"]);
    assert!(!sandbox.path("out.html").exists());
}

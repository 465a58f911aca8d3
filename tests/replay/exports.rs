//! The timeline, JSON, CSV and the report.

use std::process::Stdio;

use super::*;

#[test]
fn the_timeline_tells_the_story_and_sums_it_up() {
    let run = Sandbox::new().replay(&[]);
    let labels = run
        .printed()
        .lines()
        .filter_map(|line| line.split_whitespace().nth(2));
    assert!(
        in_order(
            labels,
            &[
                "EMPTY", "TOUCHING", "STABLE", "MARGINAL", "SLIPPING", "LOST"
            ]
        ),
        "{}",
        run.stdout
    );
    let summary = run.stdout.split_once("\n\n").unwrap().1.split_whitespace();
    assert!(
        in_order(
            summary,
            &["Grasps", "1", "Losses", "1", "Regrasp", "1", "LOST:"]
        ),
        "{}",
        run.stdout
    );
    assert_eq!(run.stderr, "", "no progress bar without a terminal");
}

#[test]
fn json_follows_the_recording_s_clock_at_the_configured_rate() {
    let statuses = Sandbox::new().replay(&["--json"]).statuses();
    let times: Vec<_> = statuses
        .iter()
        .map(|status| status["t"].as_f64().unwrap() - 1.7e9)
        .collect();
    assert!(times[0] <= 0.01 && (3.158..=3.169).contains(times.last().unwrap()));
    assert!(
        times
            .windows(2)
            .all(|pair| (0.0..0.0101).contains(&(pair[1] - pair[0])))
    );
    assert!(times.len() < 340);
}

#[test]
fn every_run_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let outputs = || {
        let run = sandbox.replay(&["--json", "--csv", "out.csv", "--report", "out.html"]);
        [
            run.printed().to_owned(),
            sandbox.read("out.csv"),
            sandbox.read("out.html"),
        ]
    };
    assert!(outputs() == outputs());
}

#[test]
fn the_table_agrees_with_the_json() {
    let sandbox = Sandbox::new();
    let statuses = sandbox.replay(&["--json", "--csv", "out.csv"]).statuses();
    let table = sandbox.read("out.csv");
    assert!(sandbox.replay(&["--csv"]).printed() == table);
    let rows = rows_of(&table);
    assert_eq!(rows.len(), statuses.len());
    for (row, status) in rows.iter().zip(&statuses) {
        assert_eq!(row["t"].parse().ok(), status["t"].as_f64());
        assert_eq!(status["state"], row["state"]);
        let left = status["contacts"]
            .as_array()
            .unwrap()
            .iter()
            .find(|contact| contact["name"] == "left");
        let utilization = row["contacts.left.utilization"]
            .parse()
            .ok()
            .filter(|share: &f64| share.is_finite());
        assert_eq!(
            utilization,
            left.and_then(|contact| contact["utilization"].as_f64())
        );
    }
    sandbox
        .replay(&["--json", "--csv"])
        .assert_refused(&["give --csv a file"]);
}

#[test]
fn names_stay_text_in_the_page_and_the_terminal() {
    let sandbox = Sandbox::new();
    let frame = "<b>\x1b[2J";
    sandbox.edit_bag(|message| {
        // The frame name follows the CDR header, the stamp and its own length.
        let bytes = message.data.to_mut();
        if message.channel.topic == "/left/wrench" && message.log_time > 1_700_000_002_000_000_000 {
            bytes[16..16 + frame.len()].copy_from_slice(frame.as_bytes());
        }
        true
    });
    fs::rename(sandbox.path("bag.mcap"), sandbox.path("<i>.mcap")).unwrap();
    let run = sandbox.replay_bag("<i>.mcap", &["--report", "out.html", "--csv", "out.csv"]);
    let page = sandbox.read("out.html");
    assert!(run.printed().contains("<b>\\u{1b}[2J"), "{}", run.stdout);
    assert!(page.contains("&lt;b&gt;\\u{1b}[2J") && page.contains("&lt;i&gt;.mcap"));
    // plotly.js has control characters of its own.
    let page = page.split("plotly.js v").next().unwrap().to_owned();
    assert!(
        [run.stdout, run.stderr, page, sandbox.read("out.csv")]
            .iter()
            .all(|text| !text.contains('\x1b'))
    );
}

#[test]
fn an_output_never_replaces_an_input_or_a_good_file() {
    let sandbox = Sandbox::new();
    let before = fs::read(sandbox.path("bag.mcap")).unwrap();
    for options in [
        &["--csv", "./bag.mcap"][..],
        &["--report", "params.yaml"],
        &["--csv", "out", "--report", "./out"],
    ] {
        sandbox
            .replay(options)
            .assert_refused(&["already uses that file"]);
    }
    assert!(fs::read(sandbox.path("bag.mcap")).unwrap() == before);
    sandbox
        .replay(&["--csv", "absent/out.csv"])
        .assert_refused(&["absent/out.csv"]);

    sandbox.write("out.csv", "yesterday's");
    sandbox.edit_parameters("/left/wrench", "/absent");
    sandbox
        .replay(&["--csv", "out.csv"])
        .assert_refused(&["/absent"]);
    assert_eq!(sandbox.read("out.csv"), "yesterday's");
    assert_eq!(fs::read_dir(&sandbox.0).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_is_no_error_and_the_report_is_still_written() {
    let sandbox = Sandbox::new();
    for options in [
        &["--json"][..],
        &["--csv"],
        &["--json", "--report", "out.html"],
    ] {
        let mut child = sandbox
            .command("bag.mcap", options)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
    assert!(sandbox.read("out.html").ends_with("</html>\n"));
}

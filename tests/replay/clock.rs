//! A simulator that was recorded by the wall clock.

use std::sync::Arc;

use super::*;

/// Plays the recording at a fifth of its speed, with its own time on `/clock`.
fn slow_down(sandbox: &Sandbox) {
    let original = fs::read(sandbox.path("bag.mcap")).unwrap();
    let file = fs::File::create(sandbox.path("bag.mcap")).unwrap();
    let mut writer = mcap::Writer::new(std::io::BufWriter::new(file)).unwrap();
    let clock = Arc::new(mcap::Channel {
        id: 100,
        topic: "/clock".into(),
        schema: None,
        message_encoding: "cdr".into(),
        metadata: Default::default(),
    });
    let mut start = None;
    for message in mcap::MessageStream::new(&original).unwrap() {
        let mut message = message.unwrap();
        let time = message.log_time;
        let start = *start.get_or_insert(time);
        message.log_time = start + 5 * (time - start);
        let [sec, nanosec] = [time / 1_000_000_000, time % 1_000_000_000];
        let parts = [256, sec as u32, nanosec as u32].map(u32::to_le_bytes);
        let tick = mcap::Message {
            channel: clock.clone(),
            data: parts.concat().into(),
            ..message.clone()
        };
        writer.write(&tick).unwrap();
        writer.write(&message).unwrap();
    }
    writer.finish().unwrap();
}

fn states(sandbox: &Sandbox) -> Vec<Value> {
    let statuses = sandbox.replay(&["--json"]).statuses();
    let mut states: Vec<_> = statuses.iter().map(|row| row["state"].clone()).collect();
    states.dedup();
    states
}

#[test]
fn use_sim_time_follows_the_recorded_clock() {
    let sandbox = Sandbox::new();
    let expected = states(&sandbox);
    slow_down(&sandbox);
    assert!(!states(&sandbox).contains(&"stable".into()));
    let parameters = sandbox.read("params.yaml") + "    use_sim_time: true\n";
    sandbox.write("params.yaml", parameters);
    assert_eq!(states(&sandbox), expected);
}

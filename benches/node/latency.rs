//! Slip warnings against a bare echo. The two take turns, each after the same quiet gap.

use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
use r2r::geometry_msgs::msg::WrenchStamped;
use r2r::grasp_monitor::msg::{ContactArray, SlipWarning};
use r2r::grasp_monitor::srv::CheckGrasp;
use r2r::std_srvs::srv::Trigger;
use r2r::{Client, Publisher, QosProfile};

use crate::Outcome;
use crate::process::Process;
use crate::rig::{CARRYING, Rig, SLIDING, header, quantile, take};
use crate::wrap::{SKIN, cage};

const GAP: Duration = Duration::from_millis(2);
/// After a reset, for the filters to forget the last overload: over seven times `filter_time`.
const CALM: Duration = Duration::from_millis(150);
/// A later answer counts as infinitely late.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    TwoFingers,
    SixteenContacts,
    CheckingGrasps,
}

pub fn run(seconds: u32) -> Outcome {
    println!("Each cell has the median, the 99th percentile and the slowest, in µs.");
    println!(
        "| Scenario | Trials | From the first sample | From the confirming sample | Echo | Ratio of the medians | Solver busy |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (scenario, title) in [
        (Scenario::TwoFingers, "2 contacts at 100 Hz"),
        (Scenario::SixteenContacts, "16 contacts at 1 kHz"),
        (
            Scenario::CheckingGrasps,
            "2 contacts, `~/check_grasp` always busy",
        ),
    ] {
        let mut bench = Bench::start(scenario)?;
        let [mut warnings, mut from_first, mut echoes] = [const { Vec::new() }; 3];
        let end = Instant::now() + Duration::from_secs(seconds.into());
        while Instant::now() < end {
            bench.reset()?;
            bench.carry(CALM)?;
            let [since_first, since_last] = bench.time_warning()?;
            from_first.push(since_first);
            warnings.push(since_last);
            bench.carry(Duration::from_millis(20))?;
            echoes.push(bench.time_echo()?);
        }
        let [warning, echo] = [&mut warnings, &mut echoes].map(|times| quantile(times, 0.5));
        if !(warning + echo).is_finite() {
            return Err("most warnings or echoes never came".into());
        }
        let busy = bench.rig.diagnostic(": grasp", "solves")
            * bench.rig.diagnostic(": grasp", "solve_time");
        let trials = warnings.len();
        let [from_first, warnings, echoes] = [from_first, warnings, echoes].map(|mut times| {
            let quantiles = [0.5, 0.99, 1.0].map(|share| quantile(&mut times, share));
            quantiles.map(|time| format!("{time:.0}")).join(", ")
        });
        println!(
            "| {title} | {trials} | {from_first} | {warnings} | {echoes} | {:.2} | {:.0}% |",
            warning / echo,
            100.0 * busy,
        );
    }
    Ok(())
}

struct Bench {
    scenario: Scenario,
    rig: Rig,
    _echo: Process,
    pings: Publisher<WrenchStamped>,
    pongs: BoxStream<'static, WrenchStamped>,
    skin: Publisher<ContactArray>,
    resetter: Client<Trigger::Service>,
    checker: Client<CheckGrasp::Service>,
    checks: Vec<BoxFuture<'static, r2r::Result<CheckGrasp::Response>>>,
}

impl Bench {
    fn start(scenario: Scenario) -> Outcome<Self> {
        let parameters = match scenario {
            Scenario::SixteenContacts => [&SKIN[..], &["rate:=1000"]].concat(),
            _ => Vec::new(),
        };
        let mut rig = Rig::start(&format!("latency{}", scenario as u8), 2, &parameters)?;
        let mut bench = Self {
            scenario,
            _echo: Process::of_this_program(&["echo", &rig.node.namespace()?])?,
            pings: rig
                .node
                .create_publisher("ping", QosProfile::sensor_data())?,
            pongs: rig.node.subscribe("pong", QosProfile::default())?.boxed(),
            skin: rig
                .node
                .create_publisher("skin", QosProfile::sensor_data())?,
            resetter: rig
                .node
                .create_client("grasp_monitor/reset", QosProfile::services_default())?,
            checker: rig
                .node
                .create_client("grasp_monitor/check_grasp", QosProfile::services_default())?,
            checks: Vec::new(),
            rig,
        };
        bench.rig.spin(Duration::from_secs(1));
        bench.carry(Duration::from_secs(2))?;
        Ok(bench)
    }

    /// Overloads in quick succession are a vibration, and would keep one alarm standing.
    fn reset(&mut self) -> Outcome {
        let mut answer = self.resetter.request(&Trigger::Request::default())?.boxed();
        let asked = Instant::now();
        while (&mut answer).now_or_never().is_none() {
            if asked.elapsed() > PATIENCE {
                return Err("~/reset did not answer".into());
            }
            self.carry(GAP)?;
        }
        Ok(())
    }

    /// A safe grasp at 500 Hz, which ends with a gap.
    fn carry(&mut self, duration: Duration) -> Outcome {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            self.rig.publish_fingers(CARRYING)?;
            self.rig.publish_tf()?;
            match self.scenario {
                Scenario::TwoFingers => {}
                Scenario::SixteenContacts => {
                    self.skin.publish(&ContactArray {
                        header: header("palm"),
                        contacts: cage(14),
                    })?;
                }
                Scenario::CheckingGrasps => self.keep_checker_busy()?,
            }
            self.rig.spin(GAP);
            while take(&mut self.rig.slips).is_some() || take(&mut self.pongs).is_some() {}
        }
        Ok(())
    }

    fn keep_checker_busy(&mut self) -> Outcome {
        self.checks
            .retain_mut(|check| check.now_or_never().is_none());
        if self.checks.len() < 2 {
            let request = CheckGrasp::Request {
                contacts: cage(1024),
                max_force: 1.0,
                mass: 0.5,
                ..Default::default()
            };
            self.checks.push(self.checker.request(&request)?.boxed());
        }
        Ok(())
    }

    /// Overloads one finger, and times the warning from the first overloaded sample and from the
    /// one that brings it. That is normally the second, since the node has a jump confirmed.
    fn time_warning(&mut self) -> Outcome<[f64; 2]> {
        let first = Instant::now();
        for patience in [GAP, PATIENCE] {
            let sample = self.rig.sample(0, SLIDING);
            let sent = Instant::now();
            self.rig.publish(0, &sample)?;
            let is_alarm = |warning: SlipWarning| warning.severity != SlipWarning::RECOVERED as u8;
            let waited = self.wait(sent, patience, |bench| {
                take(&mut bench.rig.slips).is_some_and(is_alarm)
            });
            if waited.is_finite() {
                return Ok([first.elapsed().as_secs_f64() * 1e6, waited]);
            }
        }
        Ok([f64::INFINITY; 2])
    }

    fn time_echo(&mut self) -> Outcome<f64> {
        let sample = self.rig.sample(0, SLIDING);
        let sent = Instant::now();
        self.pings.publish(&sample)?;
        Ok(self.wait(sent, PATIENCE, |bench| take(&mut bench.pongs).is_some()))
    }

    /// Microseconds from `sent` until the answer; infinite if none comes.
    fn wait(
        &mut self,
        sent: Instant,
        patience: Duration,
        has_answer: impl Fn(&mut Self) -> bool,
    ) -> f64 {
        while let Some(left) = patience.checked_sub(sent.elapsed()) {
            self.rig.spin_once(left);
            if has_answer(self) {
                return sent.elapsed().as_secs_f64() * 1e6;
            }
        }
        f64::INFINITY
    }
}

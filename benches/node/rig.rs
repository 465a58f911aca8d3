//! The node's process, and a hand whose fingers stand in a ring about the palm's z axis.

use std::f64::consts::TAU;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use futures::stream::BoxStream;
use futures::{FutureExt, Stream, StreamExt};
use r2r::diagnostic_msgs::msg::DiagnosticArray;
use r2r::geometry_msgs::msg::{TransformStamped, Vector3, WrenchStamped};
use r2r::grasp_monitor::msg::SlipWarning;
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;
use r2r::{Clock, Context, Node, Publisher, QosProfile};

use crate::Outcome;
use crate::process::Process;

pub const RADIUS: f64 = 0.02;
pub const SQUEEZE: f64 = 20.0;
pub const MU: f64 = 0.6;
/// Shares of a finger's friction.
pub const CARRYING: f64 = 0.2;
pub const SLIDING: f64 = 1.5;

pub struct Rig {
    pub node: Node,
    pub monitor: Process,
    pub slips: BoxStream<'static, SlipWarning>,
    fingers: Vec<Publisher<WrenchStamped>>,
    tf: Publisher<TFMessage>,
    diagnostics: BoxStream<'static, DiagnosticArray>,
    health: DiagnosticArray,
    started: Instant,
}

impl Rig {
    /// Starts the node with a source for each finger and these further `name:=value` parameters.
    pub fn start(name: &str, fingers: usize, parameters: &[&str]) -> Outcome<Self> {
        let namespace = format!("/{name}_{}", std::process::id());
        let mut command = Command::new("grasp_monitor_node");
        command.args([
            "--ros-args",
            "--log-level",
            "error",
            "-p",
            "grasp_frame:=palm",
        ]);
        for remap in [
            &format!("__ns:={namespace}"),
            "/tf:=tf",
            "/diagnostics:=diagnostics",
        ] {
            command.args(["-r", remap]);
        }
        let mut node = Node::create(Context::create()?, "rig", &namespace)?;
        let mut publishers = Vec::new();
        for finger in 0..fingers {
            let topic = format!("finger{finger}");
            let [x, y] = direction(finger, fingers);
            for setting in [
                "type:=wrench".into(),
                format!("topic:={topic}"),
                format!("position:={:?}", [RADIUS * x, RADIUS * y, 0.0]),
                format!("normal:={:?}", [-x, -y, 0.0]),
                format!("mu:={MU}"),
                "torsion:=0.004".into(),
                "force_on:=object".into(),
            ] {
                command.args(["-p", &format!("sources.{topic}.{setting}")]);
            }
            publishers.push(node.create_publisher(&topic, QosProfile::sensor_data())?);
        }
        command.args(parameters.iter().flat_map(|parameter| ["-p", parameter]));

        let mut rig = Self {
            monitor: Process(command.spawn()?),
            slips: node
                .subscribe("grasp_monitor/slip", QosProfile::default())?
                .boxed(),
            fingers: publishers,
            tf: node.create_publisher("tf", QosProfile::default())?,
            diagnostics: node
                .subscribe("diagnostics", QosProfile::default())?
                .boxed(),
            health: DiagnosticArray::default(),
            started: Instant::now(),
            node,
        };
        while rig.health.status.is_empty() {
            if rig.started.elapsed() > Duration::from_secs(30) {
                return Err("the node did not start".into());
            }
            rig.spin(Duration::from_secs(1));
        }
        Ok(rig)
    }

    /// One sample that uses this share of the finger's friction. It sways, so no two solves are alike.
    pub fn sample(&self, finger: usize, utilization: f64) -> WrenchStamped {
        let [x, y] = direction(finger, self.fingers.len());
        let squeeze = SQUEEZE + (3.0 * self.started.elapsed().as_secs_f64() + finger as f64).sin();
        let lift = utilization * MU * squeeze;
        let mut sample = WrenchStamped {
            header: header("palm"),
            ..WrenchStamped::default()
        };
        sample.wrench.force = Vector3 {
            x: -x * squeeze,
            y: -y * squeeze,
            z: lift,
        };
        sample.wrench.torque = Vector3 {
            x: RADIUS * y * lift,
            y: -RADIUS * x * lift,
            z: 0.0,
        };
        sample
    }

    pub fn publish(&self, finger: usize, sample: &WrenchStamped) -> Outcome {
        Ok(self.fingers[finger].publish(sample)?)
    }

    pub fn publish_fingers(&self, utilization: f64) -> Outcome {
        (0..self.fingers.len())
            .try_for_each(|finger| self.publish(finger, &self.sample(finger, utilization)))
    }

    /// Nothing but a noise of up to 20 mN.
    pub fn publish_empty_fingers(&self) -> Outcome {
        (0..self.fingers.len()).try_for_each(|finger| {
            let [x, y, z] = [(); 3].map(|()| rand::random_range(-0.02..0.02));
            let mut sample = WrenchStamped {
                header: header("palm"),
                ..WrenchStamped::default()
            };
            sample.wrench.force = Vector3 { x, y, z };
            self.publish(finger, &sample)
        })
    }

    pub fn publish_tf(&self) -> Outcome {
        let mut palm = TransformStamped {
            header: header("world"),
            child_frame_id: "palm".into(),
            ..TransformStamped::default()
        };
        let (sin, cos) = (0.1 * self.started.elapsed().as_secs_f64().sin()).sin_cos();
        (palm.transform.rotation.x, palm.transform.rotation.w) = (sin, cos);
        Ok(self.tf.publish(&TFMessage {
            transforms: vec![palm],
        })?)
    }

    pub fn spin_once(&mut self, timeout: Duration) {
        self.node.spin_once(timeout);
        if let Some(health) = take(&mut self.diagnostics) {
            self.health = health;
        }
    }

    pub fn spin(&mut self, duration: Duration) {
        let end = Instant::now() + duration;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.spin_once(left);
        }
    }

    /// The sum of a value over the latest diagnostics whose name contains `entry`.
    pub fn diagnostic(&self, entry: &str, key: &str) -> f64 {
        let entries = self
            .health
            .status
            .iter()
            .filter(|status| status.name.contains(entry));
        let values = entries
            .flat_map(|status| &status.values)
            .filter(|pair| pair.key == key);
        values
            .filter_map(|pair| pair.value.parse::<f64>().ok())
            .sum()
    }
}

pub fn direction(index: usize, count: usize) -> [f64; 2] {
    let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
    [cos, sin]
}

pub fn header(frame: &str) -> Header {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Header {
        stamp: Clock::to_builtin_time(&now),
        frame_id: frame.into(),
    }
}

pub fn take<T>(messages: &mut (impl Stream<Item = T> + Unpin)) -> Option<T> {
    messages.next().now_or_never().flatten()
}

pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = (share * values.len() as f64).ceil() as usize;
    values
        .get(rank.saturating_sub(1))
        .copied()
        .unwrap_or(f64::NAN)
}

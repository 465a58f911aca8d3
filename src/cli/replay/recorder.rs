//! `--mcap`: what the node would have published, merged with its inputs into a ROS 2 recording.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::ops::RangeInclusive;

use byteorder::{NativeEndian, ReadBytesExt, WriteBytesExt};
use mcap::records::MessageHeader;
use mcap::write::NoSeek;

use crate::bag::{Bag, Topic};
use crate::cli::Failure;
use crate::monitor::Event;
use crate::sensing::{Schemas, Time};
use crate::view::{Definitions, NodeMessages, NodeTopic, printable, time_of};

/// The ends of the names of topics that are published once, and kept for those who come late.
const LATCHED: [&str; 3] = ["/tf_static", "/robot_description", "/regrasp_needed"];
/// Reliable and transient local, in the numbers that rosbag2 has read since Foxy.
const LATCHED_QOS: &str = "- history: 1\n  depth: 100\n  reliability: 1\n  durability: 1\n  \
    deadline: {sec: 0, nsec: 0}\n  lifespan: {sec: 0, nsec: 0}\n  liveliness: 1\n  \
    liveliness_lease_duration: {sec: 0, nsec: 0}\n  avoid_ros_namespace_conventions: false";

/// What the recording is made from, beside the events.
pub(super) struct Sources<'a> {
    pub bag: &'a Bag,
    pub schemas: &'a Schemas,
    /// The node's full name.
    pub node: &'a str,
    /// A message of the static transforms that the parameters give, if they give any.
    pub frames: Option<Vec<u8>>,
}

/// Keeps the node's messages in a temporary file until the inputs can be merged with them.
pub(super) struct Recorder {
    messages: NodeMessages,
    spool: zstd::Encoder<'static, File>,
}

impl Recorder {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            messages: NodeMessages::default(),
            spool: zstd::Encoder::new(tempfile::tempfile()?, 1)?,
        })
    }

    pub(super) fn observe(&mut self, event: &Event) -> io::Result<()> {
        for (topic, bytes) in self.messages.of(event) {
            self.spool.write_i64::<NativeEndian>(time_of(event))?;
            self.spool.write_u8(topic as u8)?;
            self.spool.write_u64::<NativeEndian>(bytes.len() as u64)?;
            self.spool.write_all(&bytes)?;
        }
        Ok(())
    }

    /// Latched inputs from before `span` are moved to its start, or the robot would be missing.
    pub(super) fn write(
        self,
        out: impl Write,
        sources: Sources,
        span: RangeInclusive<Time>,
    ) -> Result<(), Failure> {
        let mut file = self.spool.finish()?;
        file.rewind()?;
        let mut spool = BufReader::new(zstd::Decoder::new(file)?);
        let mut recording = Recording::new(out, sources.schemas)?;
        let mut own = Vec::new();
        for (name, type_name) in NodeTopic::ALL.map(NodeTopic::name_and_type) {
            let name = format!("{}/{name}", sources.node);
            own.push(recording.add_channel(&name, type_name, None)?);
        }
        let mut next = read_spooled(&mut spool)?;
        if let (Some(frames), Some((start, ..))) = (&sources.frames, &next) {
            let channel = recording.add_channel("/tf_static", "tf2_msgs/msg/TFMessage", None)?;
            recording.add_message(channel, *start, frames)?;
        }
        let mut catch_up = |recording: &mut Recording<_>, until: Time| {
            while let Some((time, topic, bytes)) = next.take_if(|(time, ..)| *time < until) {
                recording.add_message(own[topic], time, &bytes)?;
                next = read_spooled(&mut spool)?;
            }
            io::Result::Ok(())
        };
        let mut channels = vec![None; sources.bag.topics().len()];
        sources.bag.play(|message| {
            let topic = &sources.bag.topics()[message.topic];
            let time = if is_latched(&topic.name) {
                message.time.max(*span.start())
            } else {
                message.time
            };
            if span.contains(&time) && topic.encoding == "cdr" {
                let channel = match channels[message.topic] {
                    Some(channel) => channel,
                    None => *channels[message.topic].insert(recording.add_input(topic)?),
                };
                catch_up(&mut recording, time)?;
                recording.add_message(channel, time, message.bytes)?;
            }
            Ok::<_, Failure>(())
        })?;
        catch_up(&mut recording, Time::MAX)?;
        recording.writer.finish().map_err(io::Error::other)?;
        Ok(())
    }
}

fn is_latched(name: &str) -> bool {
    LATCHED.iter().any(|end| name.ends_with(end))
}

/// The time, the topic and the bytes of the next message.
fn read_spooled(spool: &mut BufReader<impl Read>) -> io::Result<Option<(Time, usize, Vec<u8>)>> {
    if spool.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let time = spool.read_i64::<NativeEndian>()?;
    let topic = spool.read_u8()?.into();
    let mut bytes = vec![0; spool.read_u64::<NativeEndian>()? as usize];
    spool.read_exact(&mut bytes)?;
    Ok(Some((time, topic, bytes)))
}

struct Recording<'a, W: Write> {
    writer: mcap::Writer<NoSeek<W>>,
    definitions: Definitions<'a>,
}

impl<'a, W: Write> Recording<'a, W> {
    fn new(out: W, schemas: &'a Schemas) -> io::Result<Self> {
        let options = mcap::WriteOptions::new()
            .profile("ros2")
            .disable_seeking(true)
            .compression_threads(0);
        Ok(Self {
            writer: options.create(NoSeek::new(out)).map_err(io::Error::other)?,
            definitions: Definitions(schemas),
        })
    }

    fn add_input(&mut self, topic: &Topic) -> io::Result<u16> {
        self.add_channel(&topic.name, &topic.type_name, topic.definition.clone())
    }

    fn add_channel(
        &mut self,
        name: &str,
        type_name: &str,
        definition: Option<String>,
    ) -> io::Result<u16> {
        let definition = definition.map_or_else(|| self.definitions.bundle(type_name), Ok);
        let definition = definition.unwrap_or_else(|cause| {
            let warning = format!("MCAP: viewers cannot decode {name}, since {cause}");
            tracing::warn!("{}", printable(&warning));
            String::new()
        });
        let is_idl = definition.lines().any(|line| line.starts_with("IDL: "));
        let encoding = if is_idl { "ros2idl" } else { "ros2msg" };
        let qos = if is_latched(name) { LATCHED_QOS } else { "" };
        let metadata = BTreeMap::from([("offered_qos_profiles".into(), qos.into())]);
        self.writer
            .add_schema(type_name, encoding, definition.as_bytes())
            .and_then(|schema| self.writer.add_channel(schema, name, "cdr", &metadata))
            .map_err(io::Error::other)
    }

    fn add_message(&mut self, channel_id: u16, time: Time, bytes: &[u8]) -> io::Result<()> {
        let log_time = time.max(0).unsigned_abs();
        let header = MessageHeader {
            channel_id,
            sequence: 0,
            log_time,
            publish_time: log_time,
        };
        self.writer
            .write_to_known_channel(&header, bytes)
            .map_err(io::Error::other)
    }
}

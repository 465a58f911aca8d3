//! `--mcap`: what the node would have published, merged with its inputs into a ROS 2 recording.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::ops::RangeInclusive;

use byteorder::{NativeEndian, ReadBytesExt, WriteBytesExt};

use super::Naming;
use super::mcap_writer::{McapWriter, is_latched};
use super::robot::STATIC_TRANSFORMS;
use crate::bag::Bag;
use crate::cli::Failure;
use crate::monitor::Event;
use crate::sensing::{Schemas, Time};
use crate::view::{NodeMessages, NodeTopic, time_of};

/// What the recording is made from, beside the events.
pub(super) struct Sources<'a> {
    pub bag: &'a Bag,
    pub schemas: &'a Schemas,
    pub naming: &'a Naming<'a>,
    /// The message type of each of the bag's topics.
    pub types: Vec<String>,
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
        let mut recording = McapWriter::new(out, sources.schemas)?;
        let mut own = Vec::new();
        for (name, type_name) in NodeTopic::ALL.map(NodeTopic::name_and_type) {
            let name = format!("{}/{name}", sources.naming.node());
            own.push(recording.channel(&name, type_name, None)?);
        }
        let mut next = read_spooled(&mut spool)?;
        if let (Some(frames), Some((start, ..))) = (&sources.frames, &next) {
            let name = sources.naming.resolve(STATIC_TRANSFORMS);
            let channel = recording.channel(&name, "tf2_msgs/msg/TFMessage", None)?;
            recording.write(channel, *start, frames)?;
        }
        let mut catch_up = |recording: &mut McapWriter<_>, until: Time| {
            while let Some((time, topic, bytes)) = next.take_if(|(time, ..)| *time < until) {
                recording.write(own[topic], time, &bytes)?;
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
                    None => {
                        let type_name = &sources.types[message.topic];
                        recording.channel(&topic.name, type_name, topic.definition.clone())?
                    }
                };
                channels[message.topic] = Some(channel);
                catch_up(&mut recording, time)?;
                recording.write(channel, time, message.bytes)?;
            }
            Ok::<_, Failure>(())
        })?;
        catch_up(&mut recording, Time::MAX)?;
        Ok(recording.finish()?)
    }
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

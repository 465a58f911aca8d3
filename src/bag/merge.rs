//! Gives a recording the latched topics of another. Of a split bag, only the first file has them.

use super::{Bag, BagError, Fault};

/// Why a pass over the messages ended early.
enum Stop {
    At(i64),
    Failed(BagError),
}

impl From<BagError> for Stop {
    fn from(error: BagError) -> Self {
        Self::Failed(error)
    }
}

impl Bag {
    /// Adds the wanted messages of `other`, as if they had been recorded when this one begins.
    pub(crate) fn add_at_start(&mut self, other: &Self) -> Result<(), BagError> {
        let start = match self.play(|first| Err(Stop::At(first.time))) {
            Ok(()) => return Ok(()),
            Err(Stop::At(time)) => time,
            Err(Stop::Failed(error)) => return Err(error),
        };
        let Self { spool, warnings } = self;
        warnings.extend_from_slice(other.warnings());
        other.play(|message| {
            let topic = &other.topics()[message.topic];
            let definition = topic.definition.as_deref();
            let added = spool
                .declare(&topic.name, &topic.type_name, &topic.encoding, definition)
                .and_then(|index| spool.add(index, start, Some(message.bytes)));
            match added {
                Err(Fault::Spool(error)) => return Err(error.into()),
                Err(_) => warnings.push(format!("{} is one topic too many", topic.name)),
                Ok(()) => {}
            }
            Ok(())
        })
    }
}

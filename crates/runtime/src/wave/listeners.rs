//! The index of who listens to what.

use crate::compile::{Channel, EntryId, GraphId, Program, Reach};
use crate::value::{AsWord, Entity};
use crate::world::World;

/// A graph that is in play, and on whose behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listening {
    pub graph: GraphId,
    /// The entity whose graph it is, or none for the game's rules. A lower id goes first in a tie.
    pub host: Entity,
    /// What [`Reach::Anchor`] hears about: the host, or what the host is attached to.
    pub anchor: Entity,
    /// What [`Reach::Owner`] hears about, and the source of the host's reactions.
    pub owner: Entity,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Listener {
    /// The channel, then the entity listened to, which is none for everyone.
    key: u64,
    pub(crate) entry: EntryId,
    pub(crate) host: Entity,
    pub(crate) owner: Entity,
    essential: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Listeners {
    /// Sorted by key, host and entry, so the order never depends on how it came about.
    all: Vec<Listener>,
    /// A bit for each channel that may have audible listeners.
    channels: u64,
    muted: bool,
}

crate::clone_by_fields!(impl for Listeners { all, channels, muted });

fn key(channel: Channel, about: Entity) -> u64 {
    u64::from(channel.0) << 32 | about.to_word() as u64
}

fn bit(key: u64) -> u64 {
    1 << (key >> 32 & 63)
}

impl Listeners {
    pub(crate) fn add<W: World>(
        &mut self,
        program: &Program<W>,
        Listening { graph, host, anchor, owner }: Listening,
    ) {
        let Some(graph) = program.graphs.get(graph.index()).filter(|graph| graph.listens) else { return };
        for entry in graph.entries.clone().map(EntryId) {
            let trigger = &program.entry(entry).trigger;
            let about = match trigger.reach {
                Reach::Called => continue,
                Reach::Anchor => anchor,
                Reach::Owner => owner,
                Reach::Everyone => Entity::NONE,
            };
            let key = key(trigger.channel, about);
            let place =
                self.all.partition_point(|other| (other.key, other.host, other.entry) < (key, host, entry));
            self.all.insert(place, Listener { key, entry, host, owner, essential: trigger.essential });
            self.channels |= if self.muted && !trigger.essential { 0 } else { bit(key) };
        }
    }

    pub(crate) fn remove(&mut self, host: Entity) {
        self.all.retain(|listener| listener.host != host);
        self.reindex();
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Listener> {
        self.all.iter()
    }

    pub(crate) fn clear(&mut self) {
        self.all.clear();
        (self.channels, self.muted) = (0, false);
    }

    /// Silences all but essential listeners until `unmute`.
    pub(crate) fn mute(&mut self) {
        self.muted = true;
        self.reindex();
    }

    #[inline]
    pub(crate) fn unmute(&mut self) {
        if std::mem::take(&mut self.muted) {
            self.reindex();
        }
    }

    #[inline(always)]
    pub(crate) fn any(&self, channel: Channel) -> bool {
        self.channels & bit(key(channel, Entity::NONE)) != 0
    }

    /// Visits those that listen on `channel` to everyone or to one of `about`.
    #[inline]
    pub(crate) fn each(&self, channel: Channel, about: [Entity; 2], mut visit: impl FnMut(&Listener)) {
        const SHORT: usize = 24;
        if !self.any(channel) {
            return;
        }
        let mut visit = |listener: &Listener| {
            if listener.essential || !self.muted {
                visit(listener);
            }
        };
        let keys = [
            key(channel, Entity::NONE),
            key(channel, about[0].min(about[1])),
            key(channel, about[0].max(about[1])),
        ];
        if self.all.len() <= SHORT {
            let candidates = self
                .all
                .iter()
                .skip_while(|listener| listener.key < keys[0])
                .take_while(|listener| listener.key <= keys[2]);
            return candidates.filter(|listener| keys.contains(&listener.key)).for_each(visit);
        }
        for key in keys.chunk_by(u64::eq).map(|same| same[0]) {
            let first = self.all.partition_point(|listener| listener.key < key);
            self.all[first..].iter().take_while(|listener| listener.key == key).for_each(&mut visit);
        }
    }

    fn reindex(&mut self) {
        let audible = self.all.iter().filter(|listener| listener.essential || !self.muted);
        self.channels = audible.fold(0, |channels, listener| channels | bit(listener.key));
    }
}

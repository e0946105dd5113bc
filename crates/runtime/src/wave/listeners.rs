//! The index of who listens to what.

use crate::Word;
use crate::compile::{Channel, EntryId, GraphId, Hearer, Program, Reach};
use crate::value::{AsWord, Entity};
use crate::world::World;

/// A graph that is in play, and on whose behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listening {
    /// The definition whose entry and answer nodes are in play.
    pub graph: GraphId,
    /// The entity whose graph it is, or none for the game's rules. [`World::precedence`] settles a tie.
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
    topic: Option<Word>,
    pub(crate) entry: EntryId,
    pub(crate) host: Entity,
    pub(crate) owner: Entity,
    essential: bool,
}

/// Channels share buckets from this many on.
const BUCKETS: usize = 64;

#[derive(Debug)]
pub(crate) struct Listeners {
    /// Each is sorted by key, host and entry, so the order never depends on how it came about.
    buckets: Box<[Vec<Listener>; BUCKETS]>,
    /// A bit for each bucket that is not empty.
    used: u64,
    /// The same, but for those that are muted.
    audible: u64,
    muted: bool,
}

#[inline(always)]
fn key(channel: Channel, about: Entity) -> u64 {
    u64::from(channel.0) << 32 | about.to_word() as u64
}

#[inline(always)]
fn bucket(channel: Channel) -> usize {
    usize::from(channel.0) % BUCKETS
}

#[inline(always)]
fn bit(channel: Channel) -> u64 {
    1 << bucket(channel)
}

/// The place of each bit that is set, lowest first.
fn places(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl Default for Listeners {
    fn default() -> Self {
        Self { buckets: Box::new([const { Vec::new() }; BUCKETS]), used: 0, audible: 0, muted: false }
    }
}

impl Clone for Listeners {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        for place in places(self.used | source.used) {
            self.buckets[place].clone_from(&source.buckets[place]);
        }
        self.used = source.used;
        self.audible = source.audible;
        self.muted = source.muted;
    }
}

impl Listeners {
    pub(crate) fn add<W: World>(
        &mut self,
        program: &Program<W>,
        Listening { graph, host, anchor, owner }: Listening,
    ) {
        for &Hearer { entry, channel, reach, topic, essential } in &program.graph(graph).hearers {
            let about = match reach {
                Reach::Anchor => anchor,
                Reach::Owner => owner,
                Reach::Everyone | Reach::Called => Entity::NONE,
            };
            let listener = Listener { key: key(channel, about), topic, entry, host, owner, essential };
            let all = &mut self.buckets[bucket(channel)];
            let is_before =
                |other: &Listener| (other.key, other.host, other.entry) < (listener.key, host, entry);
            // The newest most often goes last.
            if all.last().is_none_or(is_before) {
                all.push(listener);
            } else {
                all.insert(all.partition_point(is_before), listener);
            }
            self.used |= bit(channel);
            if essential || !self.muted {
                self.audible |= bit(channel);
            }
        }
    }

    /// `graph` is the one that the host was added with.
    pub(crate) fn remove<W: World>(&mut self, program: &Program<W>, host: Entity, graph: GraphId) {
        for &Hearer { channel, .. } in &program.graph(graph).hearers {
            let all = &mut self.buckets[bucket(channel)];
            all.retain(|listener| listener.host != host);
            // Each clears the bucket's bit if its condition holds.
            self.used &= !(u64::from(all.is_empty()) << bucket(channel));
            self.audible &= !(u64::from(!all.iter().any(|listener| listener.essential || !self.muted))
                << bucket(channel));
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Listener> {
        places(self.used).flat_map(|place| &self.buckets[place])
    }

    /// All on a channel, muted or not.
    #[inline]
    pub(crate) fn on(&self, channel: Channel) -> impl Iterator<Item = &Listener> {
        self.buckets[bucket(channel)]
            .iter()
            .filter(move |listener| listener.key >> 32 == u64::from(channel.0))
    }

    pub(crate) fn clear(&mut self) {
        for place in places(self.used) {
            self.buckets[place].clear();
        }
        self.used = 0;
        self.audible = 0;
        self.muted = false;
    }

    /// Silences all but essential listeners, or lets them hear again.
    #[inline]
    pub(crate) fn set_muted(&mut self, muted: bool) {
        if std::mem::replace(&mut self.muted, muted) != muted {
            let is_audible =
                |place: &usize| self.buckets[*place].iter().any(|listener| listener.essential || !muted);
            self.audible = places(self.used).filter(is_audible).fold(0, |bits, place| bits | 1 << place);
        }
    }

    #[inline(always)]
    pub(crate) fn any_of<const N: usize>(&self, channels: [Channel; N]) -> bool {
        self.audible & channels.into_iter().fold(0, |bits, channel| bits | bit(channel)) != 0
    }

    #[inline(always)]
    pub(crate) fn any(&self, channel: Channel) -> bool {
        self.any_of([channel])
    }

    /// False only if nobody listens on the channel with this topic or with none.
    #[inline(always)]
    pub(crate) fn any_on(&self, channel: Channel, topic: Word) -> bool {
        let is_interested = |listener: &Listener| listener.topic.is_none_or(|own| own == topic);
        // Going through a crowd would cost more than the short cut that the answer allows.
        const CROWD: usize = 64;
        let all = &self.buckets[bucket(channel)];
        self.any(channel) && (all.len() > CROWD || all.iter().any(is_interested))
    }

    /// A short cut for a channel with just one listener: `Some` of that listener, if it hears about these.
    /// `None` if the short cut does not apply.
    #[inline(always)]
    pub(crate) fn sole(&self, channel: Channel, about: [Entity; 2]) -> Option<Option<&Listener>> {
        let [only] = &self.buckets[bucket(channel)][..] else { return None };
        if self.muted {
            return None;
        }
        let hears = |about| only.key == key(channel, about);
        Some((hears(about[0]) || hears(Entity::NONE) || hears(about[1])).then_some(only))
    }

    /// Those that listen on `channel` to everyone or to one of `about`, whatever their topic.
    #[inline(always)]
    pub(crate) fn hearing(&self, channel: Channel, about: [Entity; 2]) -> impl Iterator<Item = &Listener> {
        const SHORT: usize = 16;
        let keys = keys_of(channel, about);
        let mut rest = &self.buckets[bucket(channel)][..];
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    let listener = rest.split_off_first()?;
                    if listener.key == keys[1] || listener.key == keys[0] || listener.key == keys[2] {
                        if listener.essential || !self.muted {
                            return Some(listener);
                        }
                    } else if rest.len() > SHORT {
                        // Among many listeners, a binary search passes over those of other entities.
                        rest = skip_to(rest, channel, about, listener.key);
                    }
                }
            },
        )
    }
}

#[inline(always)]
fn keys_of(channel: Channel, about: [Entity; 2]) -> [u64; 3] {
    [key(channel, Entity::NONE), key(channel, about[0]), key(channel, about[1])]
}

/// The listeners from the first wanted key that comes after `passed`.
#[cold]
#[inline(never)]
fn skip_to(listeners: &[Listener], channel: Channel, about: [Entity; 2], passed: u64) -> &[Listener] {
    let wanted = keys_of(channel, about).into_iter().filter(|&key| key > passed).min().unwrap_or(u64::MAX);
    &listeners[listeners.partition_point(|listener| listener.key < wanted)..]
}

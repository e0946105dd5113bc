//! What each event and question carries besides its entities.
//!
//! A rule raises it with one of these structs, and a node reads a field through that struct's constant. Saves hold
//! contexts, so no field may change its slot.

use cardwave_runtime::{AsWord, Context, Entity, Field, Name};

use super::DamageKind;

const UNIT_SLOT: u8 = 0;
const AMOUNT_SLOT: u8 = 1;
/// The runtime matches listeners on this one, without running their conditions.
const TOPIC_SLOT: u8 = 2;
const EXTRA_SLOT: u8 = 3;
const TICKET_SLOT: u8 = 4;

/// Whose event it is.
pub(crate) const UNIT: Field = Field::Arg(UNIT_SLOT);
/// The amount of whatever event it is. For every modifier, that is its base.
pub(crate) const ANY_AMOUNT: Field = Field::Arg(AMOUNT_SLOT);
/// In its low half, the pending action of a replacement's run. In its high half, the event's cause.
pub(crate) const TICKET: Field = Field::Arg(TICKET_SLOT);

pub(crate) fn unit_in(context: &Context) -> Entity {
    Entity::from_word(context.args[UNIT_SLOT as usize])
}

pub(crate) fn amount_in(context: &Context) -> i64 {
    context.args[AMOUNT_SLOT as usize]
}

/// [`Hit::AMOUNT`], which is not cut down to the HP that was lost.
pub(crate) fn whole_blow_in(context: &Context) -> i64 {
    context.args[EXTRA_SLOT as usize]
}

pub(crate) fn set_ticket(context: &mut Context, ticket: u32) {
    context.args[TICKET_SLOT as usize] = ticket.into();
}

/// Stands for the ticket in a run that Trigger Abilities began.
const SET_OFF: u32 = u32::MAX;
/// The same, where nobody is asked for the Ability's targets.
const SET_OFF_UNASKED: u32 = u32::MAX - 1;

pub(crate) fn mark_as_set_off(context: &mut Context, is_unasked: bool) {
    set_ticket(context, if is_unasked { SET_OFF_UNASKED } else { SET_OFF });
}

pub(crate) fn is_set_off_unasked(ticket: i64) -> bool {
    ticket as u32 == SET_OFF_UNASKED
}

pub(crate) fn is_set_off(ticket: i64) -> bool {
    matches!(ticket as u32, SET_OFF | SET_OFF_UNASKED)
}

/// Causes count from 1.
pub(crate) fn set_cause(context: &mut Context, number: usize) {
    context.args[TICKET_SLOT as usize] |= (number as i64) << 32;
}

pub(crate) trait Args: Copy {
    fn store(self, context: &mut Context);
}

/// For an event that carries nothing.
impl Args for () {
    #[inline]
    fn store(self, _: &mut Context) {}
}

/// Declares structs whose fields each have a slot, and a constant if nodes read them.
macro_rules! args {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty = $slot:ident $(as $constant:ident)?,)+
    })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name {
            $($(#[$field_doc])* pub(crate) $field: $type,)+
        }

        impl $name {
            $($(pub(crate) const $constant: Field = Field::Arg($slot);)?)+
        }

        impl Args for $name {
            #[inline]
            fn store(self, context: &mut Context) {
                $(context.args[$slot as usize] = self.$field.to_word();)+
            }
        }
    )+};
}

args! {
    /// Damage that has landed.
    Hit {
        lost: i64 = AMOUNT_SLOT as LOST,
        kind: DamageKind = TOPIC_SLOT as KIND,
        /// Before block.
        amount: i64 = EXTRA_SLOT as AMOUNT,
    }

    /// Damage that is being modified or replaced.
    Damage {
        amount: i64 = AMOUNT_SLOT as AMOUNT,
        kind: DamageKind = TOPIC_SLOT as KIND,
    }

    /// Healing, block, or the X of a card.
    Gain {
        amount: i64 = AMOUNT_SLOT as AMOUNT,
    }

    /// A card has entered, left or emptied a zone.
    ZoneChange {
        zone: Name = TOPIC_SLOT as ZONE,
        /// The one at the other end of the move.
        other_zone: Name = EXTRA_SLOT as OTHER_ZONE,
    }

    /// A card is about to move.
    PendingMove {
        /// The card's move counter.
        moves: i64 = AMOUNT_SLOT,
        to: Name = TOPIC_SLOT as TO,
        from: Name = EXTRA_SLOT as FROM,
    }

    /// A draw has found a zone empty.
    OutOfCards {
        taken: i64 = AMOUNT_SLOT as TAKEN,
        zone: Name = TOPIC_SLOT as ZONE,
    }

    /// A zone has been shuffled.
    Shuffle {
        zone: Name = TOPIC_SLOT as ZONE,
    }

    /// A card is played.
    CardPlay {
        energy: i64 = AMOUNT_SLOT as ENERGY,
        is_replay: bool = TOPIC_SLOT as IS_REPLAY,
    }

    /// A stat's modifiers are being asked.
    StatValue {
        base: i64 = AMOUNT_SLOT,
        stat: Name = TOPIC_SLOT as STAT,
        entity: Entity = EXTRA_SLOT,
    }

    /// The rules are setting a stat.
    StatReset {
        base: i64 = AMOUNT_SLOT,
        stat: Name = TOPIC_SLOT as STAT,
        before: i64 = EXTRA_SLOT as BEFORE,
    }

    /// A status is applied or removed. A removal never counts as a debuff.
    StatusChange {
        stacks: i64 = AMOUNT_SLOT as STACKS,
        status: Name = TOPIC_SLOT as STATUS,
        is_debuff: bool = EXTRA_SLOT as IS_DEBUFF,
    }

    /// A unit acts on its intent.
    UnitMove {
        damage: i64 = AMOUNT_SLOT as DAMAGE,
        name: Name = TOPIC_SLOT as NAME,
        hits: i64 = EXTRA_SLOT as HITS,
    }

    /// One of the project's own events.
    Custom {
        value: i64 = AMOUNT_SLOT as VALUE,
        event: Name = TOPIC_SLOT as EVENT,
    }

    /// A triggered ability asks how often it goes on the chain.
    TriggerCount {
        base: i64 = AMOUNT_SLOT,
        keyword: Name = TOPIC_SLOT as KEYWORD,
    }

    /// An ability has been paid for.
    Activation {
        /// Its place in the chain, from 1.
        link: i64 = AMOUNT_SLOT as LINK,
        id: i64 = EXTRA_SLOT as ID,
    }

    /// The battle is decided.
    BattleEnd {
        player_won: bool = AMOUNT_SLOT as PLAYER_WON,
        is_draw: bool = EXTRA_SLOT as IS_DRAW,
    }
    /// A link is about to be negated.
    Negating {
        what: i64 = TOPIC_SLOT as WHAT,
        id: i64 = EXTRA_SLOT as ID,
    }
    /// A unit or card is about to be picked as a target.
    Aiming {
        /// The ability that picks, or -1.
        ability: i64 = AMOUNT_SLOT as ABILITY,
        /// Whether the question is for the nodes that guard cards too.
        with_cards: bool = TOPIC_SLOT as WITH_CARDS,
        subject: Entity = EXTRA_SLOT as SUBJECT,
    }
    /// A link has been aimed.
    AboutLink {
        id: i64 = EXTRA_SLOT as ID,
    }
    /// A unit has left the battle.
    Departure {
        died: bool = AMOUNT_SLOT as DIED,
    }
    /// A unit or card has gained or lost a tag.
    TagChange {
        has: bool = AMOUNT_SLOT as HAS,
        tag: Name = TOPIC_SLOT as TAG,
        subject: Entity = EXTRA_SLOT as SUBJECT,
    }
    /// A side is about to lose.
    Defeat {
        by_death: bool = AMOUNT_SLOT as BY_DEATH,
    }
    /// A unit or card is asked what it has been granted. For a tag, that is the topic.
    Grant {
        tag: Name = TOPIC_SLOT as TAG,
        subject: Entity = EXTRA_SLOT as SUBJECT,
    }
    /// Something is about to be done to a unit or card.
    Threat {
        /// The card or unit that does it.
        effect: Entity = AMOUNT_SLOT as EFFECT,
        /// The ability that does it, or -1.
        ability: i64 = TOPIC_SLOT as ABILITY,
        subject: Entity = EXTRA_SLOT,
    }
    /// A graph asks whether it is switched off.
    Suppression {
        asker: Entity = AMOUNT_SLOT as ASKER,
        by_statuses_only: bool = TOPIC_SLOT as BY_STATUSES_ONLY,
        subject: Entity = EXTRA_SLOT,
    }
    /// An ability has left the chain.
    Finish {
        ability: i64 = EXTRA_SLOT as ABILITY,
    }
    /// An ability is about to be activated.
    Attempt {
        ability: i64 = AMOUNT_SLOT as ABILITY,
        way: i64 = TOPIC_SLOT as WAY,
    }
}

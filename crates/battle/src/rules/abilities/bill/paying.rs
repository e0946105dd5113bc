//! Paying a bill.

use cardwave_runtime::Entity;

use super::{Bill, Due};
use crate::definition::Ruling;
use crate::rules::abilities::code::{Payment, Resource};
use crate::rules::abilities::paid_moves::PaidMoves;
use crate::rules::abilities::paid_stacks::{gain_stacks, spend_stacks};
use crate::rules::abilities::{causes, chain};
use crate::rules::deaths::{self, Settling};
use crate::rules::{Wave, attachments, cards, playing, stats};
use crate::state::{Link, Pick, Property, Spot};
use crate::tables::names::DISCARD;

impl Bill {
    /// Pays all of it, with the last link's picks. No replacement can stop any, so none can leave it half paid.
    /// False if that moved no aura and killed nothing.
    pub(crate) fn pay(&self, wave: &mut Wave<'_>, link: &Link) -> bool {
        let host = link.host;
        let owner = wave.world().unit_of(host);
        let has_held_deaths = !wave.world().dying.is_empty()
            && (chain::holds_deaths(wave) || wave.content().ability(link.ability).replaces);
        // Gains come last, so that a limit such as max HP takes nothing from them.
        let spent = self.amounts.iter().filter(|due| due.amount >= 0);
        let gained = self.amounts.iter().filter(|due| due.amount < 0);
        for &Due { of, resource, amount } in spent.chain(gained) {
            match resource {
                Resource::Stat(stat) => {
                    stats::set(
                        wave,
                        of,
                        stat,
                        stats::base(wave.world(), wave.content(), of, stat).saturating_sub(amount),
                    );
                }
                Resource::Stacks(status) if amount < 0 => {
                    gain_stacks(wave, link, of, status, amount.saturating_neg())
                }
                Resource::Stacks(status) => spend_stacks(wave, of, status, amount),
                Resource::Room(_) => {}
            }
        }
        if link.plays {
            self.tag_played_card(wave, host);
            playing::begin_by_ability(wave, host, self.own_cost, wave.content().ability(link.ability));
        }
        let link = wave.world().chain.top();
        let mut moves = PaidMoves::default();
        let mut offers_deaths = false;
        for place in 0.. {
            let Some(&Pick { cost, entity, .. }) = wave.world().chain.picks_of(link).get(place) else {
                break;
            };
            let Some(payment) = self.groups().get(cost).and_then(|group| group.payment) else { continue };
            if payment.sacrifice().is_some_and(|it| it.keeps_attachments) {
                attachments::leave_behind(wave, entity);
            }
            match payment {
                Payment::Tag(tag, has) => {
                    wave.world_mut().overrides.set(entity, Property::Tag(tag), has.into())
                }
                Payment::Aim(_) => {}
                Payment::Reveal => cards::reveal(wave, entity, None),
                Payment::Move { to, spot, .. } => match wave.world().context_of(entity).card {
                    Entity::NONE => deaths::dismiss(wave, &[entity]),
                    card => moves.add(wave, card, to, spot),
                },
                Payment::Destroy { .. } if deaths::is_discarded_if_destroyed(wave, entity) => {
                    causes::note_destroyed(wave, entity);
                    moves.add(wave, entity, DISCARD, Spot::Bottom);
                }
                Payment::Destroy { is_replaceable, .. } => {
                    offers_deaths |= is_replaceable;
                    deaths::destroy(wave, entity, owner, Entity::NONE, false);
                }
            }
        }
        moves.finish(wave);
        let settling = Settling { only_destroyed: has_held_deaths, is_replaceable: offers_deaths };
        if offers_deaths || self.can_kill || !wave.content().follows(Ruling::KnockOnDeathsCanBeReplaced) {
            return deaths::settle_now(wave, settling);
        }
        let paid = deaths::settle_now(wave, Settling { only_destroyed: true, ..settling });
        let others = deaths::settle_now(wave, Settling { is_replaceable: true, ..settling });
        paid || others
    }

    /// A tag that a card is given as a cost must be on it by the time that triggers ask what was played.
    fn tag_played_card(&self, wave: &mut Wave<'_>, card: Entity) {
        for group in self.groups().iter().filter(|group| group.is_named && group.among.contains(&card)) {
            if let Some(Payment::Tag(tag, has)) = group.payment {
                wave.world_mut().overrides.set(card, Property::Tag(tag), has.into());
            }
        }
    }
}

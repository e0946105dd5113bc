//! A battle's state as shapes, for one viewer.

use std::collections::BTreeMap;

use cardwave_battle::authoring::{ability_title, in_words};
use cardwave_battle::{
    self as battle, AbilityView, Battle, CardView, DefinitionKind, Entity, ItemView, StatusView, UnitView,
    Value,
};
use cardwave_runtime::Type;
use serde_json::json;

use crate::printed::printed_card;
use crate::shapes::*;

#[derive(Clone, Copy)]
pub(crate) struct Eyes<'a> {
    pub(crate) battle: &'a Battle,
    /// With none, nothing is hidden.
    pub(crate) viewer: Option<Entity>,
}

fn owned<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    words.map(str::to_owned).collect()
}

fn by_name<'a, T: Into<U>, U>(entries: impl Iterator<Item = (&'a str, T)>) -> BTreeMap<String, U> {
    entries.map(|(name, value)| (name.to_owned(), value.into())).collect()
}

pub(crate) fn plain_value(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(value) => json!(value),
        Value::Int(value) => json!(value),
        Value::Float(value) => json!(value.to_f64()),
        Value::Text(text) | Value::Name(text) => json!(text),
        Value::Entity(entity) => json!(entity),
        Value::List(items) => items.iter().map(plain_value).collect(),
        _ => serde_json::Value::Null,
    }
}

fn keywords(all: Vec<battle::KeywordView<'_>>) -> Vec<Keyword> {
    let keyword = |it: battle::KeywordView<'_>| Keyword {
        id: it.id.to_owned(),
        is_status: it.is_status,
        name: it.name.to_owned(),
        text: it.text,
    };
    all.into_iter().map(keyword).collect()
}

impl Eyes<'_> {
    fn sees(self, entity: Entity) -> bool {
        // A viewer that is no unit is a mistake, which must give no secret away.
        self.viewer
            .is_none_or(|viewer| self.battle.unit(viewer).is_some() && self.battle.can_see(viewer, entity))
    }

    fn if_seen(self, entity: Entity) -> EntityId {
        if self.sees(entity) { entity.into() } else { EntityId::NONE }
    }

    fn is_on_side_of(self, unit: Entity) -> bool {
        let side = |unit| self.battle.unit(unit).map(UnitView::side);
        self.viewer.is_none_or(|viewer| side(viewer) == side(unit))
    }

    pub(crate) fn state(self) -> State {
        let battle = self.battle;
        let sides = [battle::Side::Player, battle::Side::Enemy];
        State {
            turn: battle.turn(),
            active: battle.active().into(),
            player: battle.player().into(),
            outcome: battle.outcome().map(Into::into),
            winner: battle.winner().map(Into::into),
            leaders: sides.map(|side| battle.leader(side).into()).into(),
            awaiting: battle.awaiting().into(),
            seconds_left: battle.time_left().map(|seconds| seconds.to_f64()),
            gate: battle.awaited_gate(),
            held_gates: battle.held_gates().to_vec(),
            line: sides.iter().flat_map(|&side| battle.living(side)).map(|&unit| unit.into()).collect(),
            units: battle.units().map(|unit| self.unit(unit)).collect(),
            choice: battle.choice().map(|choice| self.choice(&choice)),
            chain: battle.chain().map(|link| self.link(&link)).collect(),
            campaign: battle.campaign().map(|it| Campaign {
                id: it.id.to_owned(),
                name: it.name.to_owned(),
                fights: it.fights,
                encounter: it.encounter.map(str::to_owned),
            }),
            variables: self.variables(None),
            relics: battle.relics().map(|relic| self.item(relic)).collect(),
            potions: battle.potions().map(|potion| self.item(potion)).collect(),
            belt: battle.belt_size(),
            language: battle.language().to_owned(),
            wares: battle
                .wares()
                .iter()
                .map(|&(ware, _)| self.offer(&Value::Entity(ware), &Type::ENTITY))
                .collect(),
        }
    }

    /// `None` if it is hidden, or is nothing.
    pub(crate) fn thing(self, entity: Entity, target: Option<Entity>) -> Option<Thing> {
        let battle = self.battle;
        let found = (battle.unit(entity).map(|it| Thing::Unit(self.unit(it).into())))
            .or_else(|| battle.card(entity).map(|it| Thing::Card(self.card(it, target).into())))
            .or_else(|| battle.status(entity).map(|it| Thing::Status(self.status(it).into())))
            .or_else(|| battle.item(entity).map(|it| Thing::Item(self.item(it).into())));
        found.filter(|_| self.sees(entity))
    }

    fn variables(self, holder: Option<Entity>) -> Variables {
        let shown =
            self.battle.variables(holder).into_iter().filter(|it| it.is_lasting || self.viewer.is_none());
        by_name(shown.map(|it| (it.name, plain_value(&it.value))))
    }

    fn link(self, link: &battle::LinkView<'_>) -> Link {
        let whole = self.whole_link(link);
        if link.is_secret && !self.sees(link.holder) {
            return Link {
                holder: Entity::NONE.into(),
                ability: String::new(),
                title: String::new(),
                speed: 0,
                modes: Vec::new(),
                ..whole
            };
        }
        whole
    }

    fn whole_link(self, link: &battle::LinkView<'_>) -> Link {
        Link {
            holder: link.holder.into(),
            ability: link.ability.name.to_owned(),
            title: self.title_of(&link.ability),
            speed: link.ability.speed,
            player: link.player.into(),
            modes: link.modes.iter().map(|mode| self.battle.translate(mode)).collect(),
            targets: link.targets.iter().map(|&target| self.if_seen(target)).collect(),
            is_resolving: link.is_resolving,
            negated: link.negated.map(Into::into),
        }
    }

    /// The prompt, the options, and even how many must be picked, would give hidden cards away to the other side.
    fn choice(self, choice: &battle::Choice<'_>) -> OpenChoice {
        let is_theirs = self.is_on_side_of(choice.chooser());
        let is_response = self.battle.is_response_window();
        OpenChoice {
            chooser: choice.chooser().into(),
            prompt: if is_theirs || is_response {
                self.battle.translate(&choice.prompt())
            } else {
                String::new()
            },
            fewest: is_theirs.then(|| choice.fewest() as u32),
            most: is_theirs.then(|| choice.most() as u32),
            can_skip: if is_theirs { choice.can_skip() } else { is_response },
            is_response,
            options: is_theirs
                .then(|| choice.options().map(|option| self.offer(&option, choice.offers())).collect()),
        }
    }

    fn offer(self, value: &Value, ty: &Type) -> Offer {
        let battle = self.battle;
        let label = value.describe(&|entity| battle.label(entity));
        let mut offer = Offer {
            name: battle.translate(&label),
            label,
            entity: None,
            card: None,
            item: None,
            price: None,
        };
        match (value, ty) {
            (&Value::Entity(entity), _) => {
                offer.name = self.name_of(entity);
                offer.entity = Some(entity.into());
                offer.card = battle.card(entity).map(|card| self.card(card, None));
                offer.item = battle.item(entity).map(|item| self.item(item));
                offer.price = battle.wares().iter().find(|ware| ware.0 == entity).map(|ware| ware.1);
            }
            (Value::Name(id), Type::Name(kind)) => {
                let content = battle.content();
                let kind = DefinitionKind::ALL.iter().copied().find(|known| known.as_str() == *kind);
                offer.name = kind
                    .and_then(|kind| battle.words().title(kind, id))
                    .map_or_else(|| in_words(id), str::to_owned);
                offer.card = kind
                    .filter(|&kind| kind == DefinitionKind::Card)
                    .and_then(|_| printed_card(&content, id, battle.language()));
            }
            _ => {}
        }
        offer
    }

    fn name_of(self, entity: Entity) -> String {
        let battle = self.battle;
        if let Some(card) = battle.card(entity) {
            return card.name().to_owned() + &"+".repeat(card.upgrades().clamp(0, 3) as usize);
        }
        let name = (battle.unit(entity).map(UnitView::name))
            .or_else(|| battle.status(entity).map(StatusView::name))
            .or_else(|| battle.item(entity).map(ItemView::name));
        name.unwrap_or_default().to_owned()
    }

    /// One that has only the id that the editor gave its node is known by what has it.
    fn title_of(self, ability: &AbilityView<'_>) -> String {
        ability_title(ability.name)
            .map_or_else(|| self.name_of(ability.host), |title| self.battle.translate(&title))
    }

    fn abilities(self, holder: Entity) -> Vec<Ability> {
        let ability = |it: AbilityView<'_>| Ability {
            name: it.name.to_owned(),
            title: self.title_of(&it),
            speed: it.speed,
        };
        self.battle.abilities(holder).map(ability).collect()
    }

    fn statuses(self, holder: Entity) -> Vec<Status> {
        self.battle.statuses(holder).map(|status| self.status(status)).collect()
    }

    fn status(self, it: StatusView<'_>) -> Status {
        Status {
            entity: it.entity().into(),
            id: it.id().to_owned(),
            name: it.name().to_owned(),
            art: it.art().to_owned(),
            tags: owned(it.tags()),
            stacks: it.stacks(),
            is_debuff: it.is_debuff(),
            is_granted: it.is_granted(),
            text: it.text(),
            keywords: keywords(it.keywords()),
            fields: by_name(it.fields()),
            variables: self.variables(Some(it.entity())),
        }
    }

    fn item(self, it: ItemView<'_>) -> Item {
        Item {
            entity: it.entity().into(),
            id: it.id().to_owned(),
            name: it.name().to_owned(),
            art: it.art().to_owned(),
            text: it.text(),
            keywords: keywords(it.keywords()),
            is_potion: it.is_potion(),
            target: it.target().into(),
            counter: it.counter(),
            tags: owned(it.tags()),
            stats: by_name(it.own_stats()),
            fields: by_name(it.fields()),
            variables: self.variables(Some(it.entity())),
        }
    }

    fn unit(self, it: UnitView<'_>) -> Unit {
        let battle = self.battle;
        let entity = it.entity();
        let seen =
            |&card: &Entity| battle.card(card).filter(|_| self.sees(card)).map(|card| self.card(card, None));
        let pile = |zone| (zone, Vec::from_iter(it.zone(zone).into_iter().flatten().map(seen)));
        let content = battle.content();
        let zones = by_name(content.zones().map(pile));
        Unit {
            entity: entity.into(),
            id: it.id().to_owned(),
            name: it.name().to_owned(),
            art: it.art().to_owned(),
            text: it.text(),
            side: it.side().into(),
            is_alive: it.is_alive(),
            hp: it.hp(),
            max_hp: it.max_hp(),
            block: it.block(),
            energy: it.energy(),
            max_energy: it.max_energy(),
            stats: by_name(it.own_stats()),
            tags: owned(it.tags()),
            gained_tags: owned(it.gained_tags()),
            card: it.card().map(|card| self.if_seen(card)),
            controller: it.controller().into(),
            owner: it.owner().into(),
            is_away: it.is_away(),
            is_suppressed: battle.is_suppressed(entity),
            attachments: battle.attachments(entity).map(|card| self.if_seen(card)).collect(),
            intent: it.intent().map(intent),
            fields: by_name(it.fields()),
            variables: self.variables(Some(entity)),
            statuses: self.statuses(entity),
            abilities: self.abilities(entity),
            zones,
        }
    }

    pub(crate) fn card(self, it: CardView<'_>, target: Option<Entity>) -> Card {
        let entity = it.entity();
        // A refusal may name another card of that hand.
        let is_theirs = self.is_on_side_of(it.controller());
        let refusal = is_theirs.then(|| self.battle.can_play(entity).err()).flatten();
        // A card elsewhere has a refusal only if something lets it be played from there.
        let refusal = refusal.filter(|why| {
            it.zone() == Some("hand")
                || !matches!(why, battle::Refusal::NotInHand | battle::Refusal::Misuse(_))
        });
        let parts = Vec::from_iter(it.linked_text_parts(target).map(text_part));
        let numbers = it.numbers(target).filter_map(|part| text_part(part).number);
        Card {
            entity: entity.into(),
            id: it.id().to_owned(),
            name: it.name().to_owned(),
            art: it.art().to_owned(),
            upgrades: it.upgrades(),
            cost: it.cost().into(),
            printed_cost: it.printed_cost().into(),
            target: it.target().into(),
            text: parts.iter().map(|part| part.text.as_str()).collect(),
            parts,
            keywords: keywords(it.keywords()),
            numbers: numbers.map(|figure| (figure.name, figure.value)).collect(),
            tags: owned(it.tags()),
            stats: by_name(it.own_stats()),
            is_revealed: it.is_revealed(),
            is_face_down: it.is_face_down(),
            controller: it.controller().into(),
            owner: it.owner().into(),
            bearer: it.bearer().map(|bearer| self.if_seen(bearer)),
            refusal: refusal.as_ref().map(|refusal| self.battle.translate(&refusal.to_string())),
            refusal_code: refusal.map(|refusal| refusal.code().to_owned()),
            deck_entry: it.deck_entry().filter(|_| is_theirs).map(|place| place as u32),
            fields: by_name(it.fields()),
            variables: self.variables(Some(entity)),
            statuses: self.statuses(entity),
            abilities: self.abilities(entity),
        }
    }
}

fn intent(it: battle::Intent<'_>) -> Intent {
    Intent {
        id: it.id.to_owned(),
        name: it.name.to_owned(),
        text: it.text.to_owned(),
        look: it.look.into(),
        damage: it.damage,
        hits: it.hits,
        target: it.target.into(),
        is_hidden: it.is_hidden,
    }
}

fn text_part(part: battle::TextPart<'_>) -> TextPart {
    match part {
        battle::TextPart::Number { name, value, printed } => TextPart {
            text: value.to_string(),
            number: Some(Figure { name: name.to_owned(), value, printed }),
            link: None,
        },
        battle::TextPart::Link { words, kind, id } => {
            TextPart { text: words.to_owned(), number: None, link: Some(format!("{kind}:{id}")) }
        }
        battle::TextPart::Words(words) => TextPart { text: words.to_owned(), number: None, link: None },
        _ => TextPart { text: String::new(), number: None, link: None },
    }
}

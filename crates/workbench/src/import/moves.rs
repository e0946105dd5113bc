//! The nodes that find cards and move them.

use cardwave_runtime::Options;
use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::script::Term;

use super::action::{Among, Cards, Destination, End, Pile};
use super::builder::{GraphBuilder, Handle, Input};
use super::{Fault, fault};

type Inputs = Vec<(&'static str, Input)>;

impl GraphBuilder<'_> {
    fn destination_inputs(
        &self,
        destination: &Destination,
        more: impl IntoIterator<Item = (&'static str, Input)>,
    ) -> Result<Inputs, Fault> {
        let own = [
            ("to", self.zone(&destination.zone)?),
            ("spot", Input::maybe(destination.end.map(End::name))),
            ("silently", destination.bypass.into()),
        ];
        Ok(more.into_iter().chain(own).collect())
    }

    pub(super) fn move_cards(&mut self, cards: &Cards, destination: &Destination) -> Result<(), Fault> {
        match cards {
            // Only a Draw tries again once the zone has been refilled.
            Cards::Taken { count, pile, end, overflow: None }
                if pile.zone != destination.zone && (pile.zone != "hand" || end.is_some()) =>
            {
                let inputs = [
                    ("count", self.number(count)?),
                    ("units", self.user.clone()),
                    ("from", self.zone(&pile.zone)?),
                    ("take", Input::maybe(end.map(End::name))),
                    ("tag", self.tag(pile.tag.as_deref())),
                ];
                self.add_action("draw", self.destination_inputs(destination, inputs)?);
            }
            _ => {
                let verb = match &*destination.zone {
                    "discard" => "discard".to_owned(),
                    "removed" => "remove".to_owned(),
                    zone => format!("move to the {zone}"),
                };
                let is_draw =
                    destination.zone == "hand" && matches!(cards, Cards::Sought(_) | Cards::Taken { .. });
                let cards = self.cards(cards, &verb)?;
                self.add_action(
                    "move_cards",
                    self.destination_inputs(destination, [("cards", cards), ("as_draw", is_draw.into())])?,
                );
            }
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, cards: &Cards, destination: &Destination) -> Result<(), Fault> {
        let inputs = [("cards", self.cards(cards, "copy")?), ("owner", self.user.clone())];
        self.add_action("copy_cards", self.destination_inputs(destination, inputs)?);
        Ok(())
    }

    pub(super) fn create(&mut self, skills: Input, destination: &Destination) -> Result<(), Fault> {
        self.add_action(
            "create_cards",
            self.destination_inputs(destination, [("cards", skills), ("owner", self.user.clone())])?,
        );
        Ok(())
    }

    pub(super) fn mill_until(&mut self, tag: &str, destination: &Destination) -> Result<(), Fault> {
        let deck = self.pile(&Pile::of("deck"))?;
        let tag = self.tag(Some(tag));
        let typed = self.add("with_tag", [("list", deck.out("cards")), ("tag", tag)]);
        let first = self.add("item_at", [("list", typed.out("kept"))]);
        let found = self.add("find", [("list", deck.out("cards")), ("item", first.out("item"))]);
        // Everything above the first match is milled, or the whole deck if nothing matches.
        let count = self.add(
            "formula",
            [
                ("formula", "place > 0 ? place - 1 : deck".into()),
                ("place", found.out("position")),
                ("deck", deck.out("count")),
            ],
        );
        self.add_action(
            "draw",
            self.destination_inputs(
                destination,
                [("count", count.out("result")), ("units", self.user.clone())],
            )?,
        );
        Ok(())
    }

    pub(super) fn use_skill(&mut self, skill: &Term) -> Result<(), Fault> {
        let skill = self.skill(skill)?;
        let selected = self.selected_cards();
        self.for_each(selected, |builder, card| {
            let creature = builder.add("card_info", [("card", card)]).out("summon");
            let is_there = builder.add("is_alive", [("entity", creature.clone())]);
            builder.flow("gate", [("allow", is_there.out("result"))], "out");
            // Playing such a skill would reach more than the creature, so only its formula is used.
            if let Input::Value(id) = &skill
                && let Some(wide) = builder.known.wide_skills.get(&id.plain())
            {
                let target = std::mem::replace(&mut builder.target, creature.clone());
                let built = super::parse::expression(&wide.formula).and_then(|formula| {
                    builder.repeated(wide.repeats, |builder| {
                        builder.hit(wide.damage_type, &formula, creature, None)
                    })
                });
                builder.target = target;
                return built;
            }
            // Only a card can be played, so one is made for the purpose and destroyed afterwards.
            let inputs = [
                ("cards", skill),
                ("to", "resolving".into()),
                ("silently", true.into()),
                ("owner", builder.user.clone()),
            ];
            let made = builder.add_action("create_cards", inputs).out("created");
            builder.add_action(
                "play_card",
                [
                    ("cards", made.clone()),
                    ("target", creature),
                    ("any_target", true.into()),
                    ("destination", "removed".into()),
                ],
            );
            builder.add_action("destroy", [("targets", made), ("silently", true.into())]);
            Ok(())
        })
    }

    /// A card's id, from its skill's number.
    pub(super) fn skill(&mut self, number: &Term) -> Result<Input, Fault> {
        let Term::Int(number) = number else { return self.numbered(number) };
        let id = format!("skill_{number}");
        if !self.known.cards.contains(&id) {
            let message = format!("there is no skill {number} with a name");
            if self.known.has_all_skills {
                return fault(message, "give the number of one in this file");
            }
            self.warnings.push(Fault { message, fix: "import Skills.json too".to_owned() });
        }
        Ok(id.as_str().into())
    }

    fn numbered(&mut self, number: &Term) -> Result<Input, Fault> {
        let inputs = [("prefix", "skill_".into()), ("number", self.number(number)?)];
        Ok(self.add("numbered_card", inputs).out("card"))
    }

    /// A list of cards. `verb` is what a prompt says will be done with them.
    pub(super) fn cards(&mut self, cards: &Cards, verb: &str) -> Result<Input, Fault> {
        Ok(match cards {
            Cards::This => {
                self.require_card()?;
                // An input with no wire means this card.
                Input::Nothing
            }
            Cards::Selected => self.selected_cards(),
            Cards::All(pile) => self.pile(pile)?.out("cards"),
            Cards::Taken { count, pile, end, overflow } => {
                let count = self.number(count)?;
                let all = self.pile(pile)?.out("cards");
                let taken = match end {
                    None if pile.zone == "hand" => {
                        let prompt = format!("Choose what to {verb}");
                        let inputs = [
                            ("candidates", all),
                            ("count", count.clone()),
                            ("prompt", prompt.as_str().into()),
                            ("chooser", self.user.clone()),
                        ];
                        self.flow("step", inputs, "next").out("targets")
                    }
                    end => self.part(all, count.clone(), end.unwrap_or(End::Top)),
                };
                let Some(zone) = overflow else { return Ok(taken) };
                // Taking the count again, from both together, fills any shortfall from the other zone.
                let spare = self.pile(&Pile { zone: zone.clone(), ..pile.clone() })?.out("cards");
                let both = self.add("combine", [("a", taken), ("b", spare)]).out("list");
                self.part(both, count, End::Top)
            }
            Cards::Chosen { count, pile, among } => {
                let mut options = self.pile(pile)?.out("cards");
                if let Some(Among { size, end }) = among {
                    let size = self.number(size)?;
                    options = self.part(options, size, *end);
                }
                self.choose(options, count, verb)?
            }
            Cards::CopiesOf(skill, zone) => {
                let place = match zone {
                    Some(zone) => ("zone", self.zone(zone)?),
                    None => ("every_zone", true.into()),
                };
                let inputs = [place, ("copies_of", self.skill(skill)?), ("of", self.user.clone())];
                self.add("cards_in", inputs).out("cards")
            }
            Cards::Sought(skill) => {
                let inputs =
                    [("zone", "deck".into()), ("copies_of", self.sought(skill)?), ("of", self.user.clone())];
                let copies = self.add("cards_in", inputs).out("cards");
                self.part(copies, 1.into(), End::Top)
            }
        })
    }

    /// A search for something that does not exist finds nothing, which is no fault.
    fn sought(&mut self, skill: &Term) -> Result<Input, Fault> {
        let ids = match skill {
            Term::Text(name) => self
                .known
                .by_name
                .get(&name.to_lowercase())
                .cloned()
                .or_else(|| Some(vec![self.known.cards.get(name)?.clone()])),
            Term::Int(number) => self.known.cards.get(&format!("skill_{number}")).map(|id| vec![id.clone()]),
            _ => return self.numbered(skill),
        };
        if ids.is_none() {
            let message = "no card has that name or number, so this finds nothing";
            let fix = "correct it, or import that card first";
            self.warnings.push(Fault { message: message.to_owned(), fix: fix.to_owned() });
        }
        match (ids, skill) {
            (None, Term::Int(_)) => self.numbered(skill),
            (ids, _) => Ok(Literal::List(ids.into_iter().flatten().map(Literal::Text).collect()).into()),
        }
    }

    fn pile(&mut self, pile: &Pile) -> Result<Handle, Fault> {
        let of = match pile.side {
            Some(side) => self.add("units", [("side", side.into()), ("of", self.user.clone())]).out("units"),
            None => self.user.clone(),
        };
        let tag = self.tag(pile.tag.as_deref());
        Ok(self.add("cards_in", [("zone", self.zone(&pile.zone)?), ("tag", tag), ("of", of)]))
    }

    /// So many items from one end of a list.
    fn part(&mut self, list: Input, count: Input, end: End) -> Input {
        let list = match end {
            End::Random => return self.add_action("pick", [("list", list), ("count", count)]).out("picked"),
            End::Middle => {
                let size = self.add("count", [("list", list.clone())]).out("count");
                let above = self.add(
                    "formula",
                    [
                        ("formula", "(size - wanted + 1) / 2".into()),
                        ("size", size),
                        ("wanted", count.clone()),
                    ],
                );
                self.add("take", [("list", list), ("count", above.out("result"))]).out("rest")
            }
            End::Top | End::Bottom => list,
        };
        let end = Input::maybe((end == End::Bottom).then_some("last"));
        self.add("take", [("list", list), ("count", count), ("end", end)]).out("taken")
    }
}

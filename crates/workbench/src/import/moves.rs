//! The nodes that find cards and move them.

use cardwave_runtime::Options;
use cardwave_runtime::graph::Literal;
use cardwave_runtime::tooling::script::Term;

use super::action::{Cards, End, Landing, Pile};
use super::sketch::{Given, Sketch};
use super::{Fault, fault};

type Inputs = Vec<(&'static str, Given)>;

impl Sketch<'_> {
    fn landing(
        &self,
        landing: &Landing,
        more: impl IntoIterator<Item = (&'static str, Given)>,
    ) -> Result<Inputs, Fault> {
        let own = [
            ("to", self.zone(&landing.zone)?),
            ("spot", Given::maybe(landing.end.map(End::name))),
            ("silently", landing.bypass.into()),
        ];
        Ok(more.into_iter().chain(own).collect())
    }

    pub(super) fn move_cards(&mut self, cards: &Cards, landing: &Landing) -> Result<(), Fault> {
        match cards {
            // Only a Draw tries again once the zone has been refilled.
            Cards::Taken { count, pile, end, overflow: None }
                if pile.zone != landing.zone && (pile.zone != "hand" || end.is_some()) =>
            {
                let inputs = [
                    ("count", self.number(count)?),
                    ("units", self.user.clone()),
                    ("from", self.zone(&pile.zone)?),
                    ("take", Given::maybe(end.map(End::name))),
                    ("tag", self.tag(pile.tag.as_deref())),
                ];
                self.act("draw", self.landing(landing, inputs)?);
            }
            _ => {
                let verb = match &*landing.zone {
                    "discard" => "discard".to_owned(),
                    "removed" => "remove".to_owned(),
                    zone => format!("move to the {zone}"),
                };
                let is_draw =
                    landing.zone == "hand" && matches!(cards, Cards::Sought(_) | Cards::Taken { .. });
                let cards = self.cards(cards, &verb)?;
                self.act(
                    "move_cards",
                    self.landing(landing, [("cards", cards), ("as_draw", is_draw.into())])?,
                );
            }
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, cards: &Cards, landing: &Landing) -> Result<(), Fault> {
        let inputs = [("cards", self.cards(cards, "copy")?), ("owner", self.user.clone())];
        self.act("copy_cards", self.landing(landing, inputs)?);
        Ok(())
    }

    pub(super) fn create(&mut self, skills: Given, landing: &Landing) -> Result<(), Fault> {
        self.act("create_cards", self.landing(landing, [("cards", skills), ("owner", self.user.clone())])?);
        Ok(())
    }

    pub(super) fn mill_until(&mut self, tag: &str, landing: &Landing) -> Result<(), Fault> {
        let deck = self.pile(&Pile::of("deck"))?;
        let tag = self.tag(Some(tag));
        let typed = self.add("with_tag", [("list", deck.out("cards")), ("tag", tag)]);
        let first = self.add("item_at", [("list", typed.out("kept"))]);
        let found = self.add("find", [("list", deck.out("cards")), ("item", first.out("item"))]);
        let count = self.add(
            "formula",
            [
                ("formula", "place > 0 ? place - 1 : deck".into()),
                ("place", found.out("position")),
                ("deck", deck.out("count")),
            ],
        );
        self.act(
            "draw",
            self.landing(landing, [("count", count.out("result")), ("units", self.user.clone())])?,
        );
        Ok(())
    }

    pub(super) fn use_skill(&mut self, skill: &Term) -> Result<(), Fault> {
        let skill = self.skill(skill)?;
        let selected = self.selected_cards();
        self.for_each(selected, |sketch, card| {
            let creature = sketch.add("card_info", [("card", card)]).out("summon");
            let is_there = sketch.add("is_alive", [("entity", creature.clone())]);
            sketch.flow("gate", [("allow", is_there.out("result"))], "out");
            // Playing such a skill would reach more than the creature, so only its formula is used.
            if let Some(wide) =
                if let Given::Value(id) = &skill { sketch.known.wide_skills.get(&id.plain()) } else { None }
            {
                let target = std::mem::replace(&mut sketch.target, creature.clone());
                let built = super::parse::expression(&wide.formula).and_then(|formula| {
                    sketch.repeated(wide.repeats, |sketch| {
                        sketch.hit(wide.damage_type, &formula, creature, None)
                    })
                });
                sketch.target = target;
                return built;
            }
            let inputs = [
                ("cards", skill),
                ("to", "resolving".into()),
                ("silently", true.into()),
                ("owner", sketch.user.clone()),
            ];
            let made = sketch.act("create_cards", inputs).out("created");
            sketch.act(
                "play_card",
                [
                    ("cards", made.clone()),
                    ("target", creature),
                    ("any_target", true.into()),
                    ("destination", "removed".into()),
                ],
            );
            sketch.act("destroy", [("targets", made), ("silently", true.into())]);
            Ok(())
        })
    }

    /// A card's id, from its skill's number.
    pub(super) fn skill(&mut self, number: &Term) -> Result<Given, Fault> {
        let Term::Int(number) = number else { return self.numbered(number) };
        let id = format!("skill_{number}");
        if !self.known.cards.contains(&id) {
            let message = format!("there is no skill {number} with a name");
            if self.known.has_all_skills {
                return fault(message, "give the number of one in this file");
            }
            self.warnings.push(Fault { message, mend: "import Skills.json too".to_owned() });
        }
        Ok(id.as_str().into())
    }

    fn numbered(&mut self, number: &Term) -> Result<Given, Fault> {
        let inputs = [("prefix", "skill_".into()), ("number", self.number(number)?)];
        Ok(self.add("numbered_card", inputs).out("card"))
    }

    /// A list of cards. `verb` is what a prompt says will be done with them.
    pub(super) fn cards(&mut self, cards: &Cards, verb: &str) -> Result<Given, Fault> {
        Ok(match cards {
            Cards::This => self.require_card().map(|()| Given::Nothing)?,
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
                let spare = self.pile(&Pile { zone: zone.clone(), ..pile.clone() })?.out("cards");
                let both = self.add("combine", [("a", taken), ("b", spare)]).out("list");
                self.part(both, count, End::Top)
            }
            Cards::Chosen { count, pile, among } => {
                let mut options = self.pile(pile)?.out("cards");
                if let Some((size, end)) = among {
                    let size = self.number(size)?;
                    options = self.part(options, size, *end);
                }
                self.choose(options, count, verb)?
            }
            Cards::CopiesOf(skill, zone) => {
                let place = zone.as_ref().map_or(Ok(("every_zone", true.into())), |zone| {
                    self.zone(zone).map(|zone| ("zone", zone))
                })?;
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
    fn sought(&mut self, skill: &Term) -> Result<Given, Fault> {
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
            let mend = "correct it, or import that card first";
            self.warnings.push(Fault { message: message.to_owned(), mend: mend.to_owned() });
        }
        match (ids, skill) {
            (None, Term::Int(_)) => self.numbered(skill),
            (ids, _) => Ok(Literal::List(ids.into_iter().flatten().map(Literal::Text).collect()).into()),
        }
    }

    fn pile(&mut self, pile: &Pile) -> Result<super::sketch::Handle, Fault> {
        let of = match pile.side {
            Some(side) => self.add("units", [("side", side.into()), ("of", self.user.clone())]).out("units"),
            None => self.user.clone(),
        };
        let tag = self.tag(pile.tag.as_deref());
        Ok(self.add("cards_in", [("zone", self.zone(&pile.zone)?), ("tag", tag), ("of", of)]))
    }

    fn part(&mut self, list: Given, count: Given, end: End) -> Given {
        let list = match end {
            End::Random => return self.act("pick", [("list", list), ("count", count)]).out("picked"),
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
        self.add(
            "take",
            [("list", list), ("count", count), ("end", Given::maybe((end == End::Bottom).then_some("last")))],
        )
        .out("taken")
    }
}

//! Looks through every set of up to three cards and relics for what breaks a game.

mod turn;

use cardwave_battle::{Battle, Content, Outcome, Side};
use serde::{Deserialize, Serialize};

use super::{Crew, Findings, Piece, Study, StudyError, against_dummy, comment, fights, lines};
use crate::scenario::{Command, Lineup, Pick, Session, ZoneRef};
use turn::{Explorer, Quarry};

const LARGEST_SET: usize = 3;
const SETS_A_STEP: usize = 512;
/// It stops here, since one broken card can make thousands of finds.
const MOST_FINDS: usize = 200;
/// Enough to set a loop up. One that spends more than it makes runs out of any amount.
const AMPLE_ENERGY: i64 = 10;
const ENDLESS_HP: i64 = 1_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    EndlessEnergy,
    EndlessDraw,
    EndlessLoop,
    FirstTurnKill,
    Fault,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub flaw: Flaw,
    /// Of the cards and relics that it takes.
    pub ids: Vec<String>,
    pub names: Vec<String>,
    pub scenario: String,
}

impl Find {
    pub fn title(&self) -> String {
        let flaw = match self.flaw {
            Flaw::EndlessEnergy => "Endless energy",
            Flaw::EndlessDraw => "Endless draw",
            Flaw::EndlessLoop => "Endless loop",
            Flaw::FirstTurnKill => "First-turn kill",
            Flaw::Fault => "Fault",
        };
        format!("{flaw}: {}", self.names.join(", "))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HuntReport {
    pub sets_tried: u64,
    pub sets: u64,
    /// What a first-turn kill is of.
    pub opponent: String,
    pub finds: Vec<Find>,
}

impl HuntReport {
    pub(super) fn summary(&self) -> String {
        let found = match self.finds.len() {
            0 => "Nothing broken was found".to_owned(),
            1 => "1 find".to_owned(),
            MOST_FINDS => format!("It stopped at {MOST_FINDS} finds,"),
            count => format!("{count} finds"),
        };
        let all =
            if self.sets_tried == self.sets { "all".to_owned() } else { format!("{} of", self.sets_tried) };
        format!(
            "{found} in {all} {} sets of up to {LARGEST_SET} cards and relics. Kills are of {}.",
            self.sets, self.opponent
        )
    }
}

/// Places among the pieces, in rising order. A card may stand several times.
#[derive(Clone, Debug)]
struct Set {
    pieces: Vec<usize>,
    is_upgraded: bool,
}

impl Set {
    /// The smaller sets come first, and each plain one just before itself upgraded.
    fn next(&self, count: usize) -> Option<Self> {
        let mut pieces = self.pieces.clone();
        if !self.is_upgraded {
            return Some(Self { pieces, is_upgraded: true });
        }
        match pieces.iter().rposition(|&piece| piece + 1 < count) {
            Some(place) => {
                let raised = pieces[place] + 1;
                pieces[place..].fill(raised);
            }
            None => pieces = vec![0; pieces.len() + 1],
        }
        (pieces.len() <= LARGEST_SET).then_some(Self { pieces, is_upgraded: false })
    }

    /// An upgraded set counts as holding the plain cards too.
    fn holds(&self, part: &Self) -> bool {
        let mut own = self.pieces.iter();
        (self.is_upgraded || !part.is_upgraded) && part.pieces.iter().all(|piece| own.any(|it| it == piece))
    }
}

pub struct Hunt {
    content: Content,
    pieces: Vec<Piece>,
    opponent: Lineup,
    /// The same player, for loops.
    on_dummy: Lineup,
    next: Option<Set>,
    tried: u64,
    finds: Vec<(Set, Find)>,
}

impl Hunt {
    /// Kills are of the lineup's enemies, or else of the encounter whose HP is in the middle.
    pub fn new(content: &Content, lineup: &Lineup) -> Result<Self, StudyError> {
        let mut opponents = Vec::new();
        for fight in fights(content, lineup) {
            let battle = Battle::stage(&fight.setup(content)?, fight.seed)?;
            let hp =
                battle.units().filter(|unit| unit.side() == Side::Enemy).map(|unit| i128::from(unit.hp()));
            opponents.push((hp.sum::<i128>(), fight));
        }
        opponents.sort_by_key(|(hp, _)| *hp);
        let opponent = opponents.swap_remove(opponents.len() / 2).1;
        let mut on_dummy = against_dummy(Lineup { seed: opponent.seed, ..Lineup::default() });
        let player = player_of(content, &opponent)?;
        if player != player_of(content, &on_dummy)? {
            on_dummy.player = player;
        }
        Ok(Self {
            content: content.clone(),
            pieces: Piece::all(content)?,
            opponent,
            on_dummy,
            next: Some(Set { pieces: vec![0], is_upgraded: false }),
            tried: 0,
            finds: Vec::new(),
        })
    }

    fn sets(&self) -> u64 {
        let count = self.pieces.len() as u64;
        // The multisets of 1, 2 and 3, plain and upgraded.
        2 * (count + count * (count + 1) / 2 + count * (count + 1) * (count + 2) / 6)
    }

    fn is_known(&self, set: &Set) -> bool {
        self.finds.iter().any(|(found, _)| set.holds(found))
    }

    fn examine(&self, set: &Set) -> Option<Find> {
        let pieces = Vec::from_iter(set.pieces.iter().map(|&place| &self.pieces[place]));
        let has_a_relic_twice = pieces.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_card());
        let is_as_plain = set.is_upgraded && !pieces.iter().any(|piece| piece.can_upgrade);
        if has_a_relic_twice || is_as_plain || self.is_known(set) {
            return None;
        }
        let mark = |piece: &Piece| if set.is_upgraded && piece.can_upgrade { "+" } else { "" };
        let id = |piece: &&Piece| format!("{}{}", piece.id, mark(piece));
        let stage = Stage {
            cards: pieces.iter().filter(|it| it.is_card()).map(id).collect(),
            relics: pieces.iter().filter(|it| !it.is_card()).map(id).collect(),
        };
        let mut explorer = Explorer::default();
        let mut look = |lineup: &Lineup, quarry, start| {
            let (battle, mut commands) = stage.begin(&self.content, lineup, quarry, start)?;
            let (flaw, moves) = explorer.look(&battle, quarry)?;
            commands.extend(moves);
            Some((flaw, commands))
        };
        let (flaw, commands) = match look(&self.on_dummy, Quarry::Loops, Start::Rich) {
            // The scenario is shorter if the player's own energy will do.
            Some(found) => look(&self.on_dummy, Quarry::Loops, Start::Plain).unwrap_or(found),
            None => look(&self.opponent, Quarry::Kills, Start::Plain)
                .or_else(|| look(&self.on_dummy, Quarry::Loops, Start::RichAndWounded))?,
        };
        let names = pieces.iter().map(|piece| format!("{}{}", piece.name, mark(piece))).collect();
        let mut find = Find { flaw, ids: pieces.iter().map(id).collect(), names, scenario: String::new() };
        find.scenario = comment(&find.title()) + &lines(&commands);
        Some(find)
    }
}

fn player_of(content: &Content, lineup: &Lineup) -> Result<Option<String>, StudyError> {
    let battle = Battle::stage(&lineup.setup(content)?, lineup.seed)?;
    Ok(battle.unit(battle.player()).map(|player| player.id().to_owned()))
}

/// How the player begins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Plain,
    /// With ample energy.
    Rich,
    /// And with a quarter of their HP, for cards that ask about that.
    RichAndWounded,
}

/// A first turn with some cards in hand, and nothing in any pile.
struct Stage {
    cards: Vec<String>,
    relics: Vec<String>,
}

impl Stage {
    /// The battle, and the lines that set it up. `None` if the relics cannot be held together.
    fn begin(
        &self,
        content: &Content,
        lineup: &Lineup,
        quarry: Quarry,
        start: Start,
    ) -> Option<(Battle, Vec<Command>)> {
        let lineup = Lineup { relics: self.relics.clone(), ..lineup.clone() };
        let mut session = Session::new(content.clone());
        // A real start runs the triggers of the battle and the turn. Rules that need a deck get a stage instead.
        let mut commands = vec![Command::Battle(Lineup { deck: Some(Vec::new()), ..lineup.clone() })];
        session.execute(&commands[0]).ok()?;
        if !session.battle().is_some_and(is_players_first_turn) {
            commands[0] = Command::Stage(lineup);
            session.execute(&commands[0]).ok()?;
        }
        let battle = session.battle()?;
        let hp = battle.unit(battle.player())?.hp();
        for change in self.changes(quarry, start, hp) {
            // A relic may have killed the dummy already, and the battle then shows that.
            if session.execute(&change).is_ok() {
                commands.push(change);
            }
        }
        Some((session.battle()?.clone(), commands))
    }

    fn changes(&self, quarry: Quarry, start: Start, hp: i64) -> Vec<Command> {
        let set = |unit, stat: &str, value| Command::Set {
            subject: Pick::named(unit),
            stat: stat.to_owned(),
            value,
        };
        let mut commands = Vec::new();
        if !self.cards.is_empty() {
            let place = ZoneRef { unit: None, zone: "hand".to_owned() };
            commands.push(Command::Add { place, cards: self.cards.clone() });
        }
        if quarry == Quarry::Loops {
            commands.push(set("enemy1", "hp", ENDLESS_HP));
        }
        if start != Start::Plain {
            commands.push(set("player", "energy", AMPLE_ENERGY));
        }
        if start == Start::RichAndWounded {
            commands.push(set("player", "hp", (hp / 4).max(1)));
        }
        commands
    }
}

fn is_players_first_turn(battle: &Battle) -> bool {
    let has_failed = battle.outcome().is_some_and(|outcome| outcome != Outcome::Win);
    !has_failed && battle.choice().is_none() && battle.turn() <= 1 && battle.active() == battle.player()
}

impl Study for Hunt {
    fn step(&mut self, crew: Crew<'_>) -> bool {
        let mut sets: Vec<Set> = Vec::new();
        while let Some(set) = self.next.take_if(|_| sets.len() < SETS_A_STEP) {
            self.next = set.next(self.pieces.len());
            sets.push(set);
        }
        let found = crew.map(&sets, |set| self.examine(set));
        for (set, find) in sets.into_iter().zip(found) {
            self.tried += 1;
            // A part of it may have been found in this same step.
            if let Some(find) = find.filter(|_| !self.is_known(&set)) {
                self.finds.push((set, find));
            }
            if self.finds.len() == MOST_FINDS {
                self.next = None;
                break;
            }
        }
        self.next.is_none()
    }

    fn progress(&self) -> f64 {
        self.tried as f64 / self.sets() as f64
    }

    fn findings(&self) -> Findings {
        let encounter = self.opponent.encounter.as_ref();
        let title =
            encounter.and_then(|id| self.content.title(cardwave_battle::DefinitionKind::Encounter, id));
        Findings::Hunt(HuntReport {
            sets_tried: self.tried,
            sets: self.sets(),
            opponent: title.map_or_else(|| self.opponent.enemies.join(", "), str::to_owned),
            finds: self.finds.iter().map(|(_, find)| find.clone()).collect(),
        })
    }
}

//! A Choice: what it reads on arrival, how it opens, and which answers it takes.

use super::{At, Awaiting, Halt, Misuse, Path, State, Wave};
use crate::compile::{ChoiceCode, Offers, Op, Pc, Program};
use crate::value::{AsWord, Entity, Type, Value, Word, string_of};
use crate::world::World;

/// The open Choice. Answer it with places in its list of options.
pub struct Choice<'a, W: World> {
    program: &'a Program<W>,
    code: &'a ChoiceCode<W>,
    path: &'a Path<W::Task>,
}

impl<'a, W: World> Choice<'a, W> {
    pub(super) fn open(program: &'a Program<W>, state: &'a State<W>) -> Option<Self> {
        let At::Choice { node, open: true } = state.path.at else { return None };
        let Op::Choice(code) = program.op(node) else { return None };
        state.in_wave.then_some(Self { program, code, path: &state.path })
    }

    pub fn prompt(&self) -> String {
        string_of(self.path.read_sequence(self.code.kept.prompt))
    }

    /// Who decides.
    pub fn chooser(&self) -> Entity {
        Entity::from_word(self.path.read(self.code.kept.chooser))
    }

    /// Entities, numbers or names; for a pick among modes, their labels.
    pub fn options(&self) -> impl ExactSizeIterator<Item = Value> + use<'a, W> {
        let (program, code) = (self.program, self.code);
        self.words().iter().map(move |&word| match &code.offers {
            Offers::Items { ty, .. } => Value::of_scalar(word, ty, program.names()),
            Offers::Modes(modes) => {
                Value::Text(modes.get(word as usize).map(|mode| mode.0.clone()).unwrap_or_default())
            }
        })
    }

    /// The type of the options.
    pub fn offers(&self) -> &'a Type {
        match &self.code.offers {
            Offers::Items { ty, .. } => ty,
            Offers::Modes(_) => &Type::Text,
        }
    }

    /// The most options that an answer may have.
    pub fn most(&self) -> usize {
        usize::try_from(self.path.read(self.code.kept.count)).unwrap_or(1).clamp(1, self.words().len().max(1))
    }

    /// The fewest options that an answer may have, skipping aside.
    pub fn fewest(&self) -> usize {
        if self.code.up_to { 1 } else { self.most() }
    }

    /// Whether the empty answer is allowed.
    pub fn can_skip(&self) -> bool {
        self.code.allow_skip
    }

    fn words(&self) -> &'a [Word] {
        self.path.read_sequence(self.code.kept.options)
    }

    /// Checks an answer, and gathers the options that it picks into `picked`.
    fn judge(&self, picks: &[usize], picked: &mut Vec<Word>) -> Result<(), Misuse> {
        let (options, most, fewest) = (self.words(), self.most(), self.fewest());
        if picks.len() > most {
            return Err(Misuse::TooMany { most });
        }
        if picks.len() < fewest && !(picks.is_empty() && self.can_skip()) {
            return Err(Misuse::TooFew { fewest });
        }
        picked.clear();
        picked.resize(options.len(), 0);
        for &pick in picks {
            if std::mem::replace(picked.get_mut(pick).ok_or(Misuse::NotOffered)?, 1) == 1 {
                return Err(Misuse::Repeated);
            }
        }
        picked.clear();
        picked.extend(picks.iter().map(|&pick| options[pick]));
        Ok(())
    }
}

impl<W: World> Wave<'_, W> {
    pub(super) fn reach_choice(&mut self, node: Pc, code: &ChoiceCode<W>) -> Result<(), Halt> {
        let (options, count) = (self.get(&code.options)?, self.get(&code.count)?);
        let (prompt, chooser) = (self.get(&code.prompt)?, self.get(&code.chooser)?);
        self.store(code.kept.count, count);
        self.store(code.kept.prompt, prompt.to_word());
        self.store(code.kept.chooser, chooser.to_word());
        let State { path, board, work, .. } = &mut *self.state;
        path.write_sequence(code.kept.options, &[]);
        path.write_sequence(code.kept.moves, &[]);
        for &word in options.of(&work.scratch.words) {
            let (offered, moves) = match &code.offers {
                Offers::Items { ty: Type::Entity(_), .. } => {
                    let entity = Entity::from_word(word);
                    (!entity.is_none() && board.world.is_alive(entity), board.world.moves(entity))
                }
                Offers::Items { ty: Type::Name(_), .. } => (word != 0, 0),
                _ => (true, 0),
            };
            if offered {
                path.append(code.kept.options, [word].into_iter());
                path.append(code.kept.moves, [moves.into()].into_iter());
            }
        }
        if self.can_ask(code) {
            self.pause(At::Choice { node, open: false })
        } else {
            self.resolve(code, &[])
        }
        Ok(())
    }

    pub(super) fn serve_choice(&mut self, node: Pc, open: bool) -> Option<Awaiting> {
        let Op::Choice(code) = self.program.op(node) else {
            self.state.path.at = At::Return;
            return None;
        };
        if !open && matches!(code.offers, Offers::Items { ty: Type::Entity(_), .. }) {
            self.drop_stale_options(code);
        }
        if !self.can_ask(code) {
            self.resolve(code, &[]);
            return None;
        }
        (self.state.path.at, self.state.credit) = (At::Choice { node, open: true }, 0);
        Some(Awaiting::Choice)
    }

    pub(super) fn answer(&mut self, picks: &[usize]) -> Result<(), Misuse> {
        let mut picked = std::mem::take(&mut self.state.work.words);
        let judged = Choice::open(self.program, self.state)
            .ok_or(Misuse::NoChoice)
            .and_then(|choice| choice.judge(picks, &mut picked));
        if let (Ok(()), At::Choice { node, .. }) = (judged, self.state.path.at)
            && let Op::Choice(code) = self.program.op(node)
        {
            self.resolve(code, &picked);
        }
        self.state.work.words = picked;
        judged
    }

    fn can_ask(&self, code: &ChoiceCode<W>) -> bool {
        self.state.presenter && !self.state.path.read_sequence(code.kept.options).is_empty()
    }

    fn drop_stale_options(&mut self, code: &ChoiceCode<W>) {
        let State { path, board, work, .. } = &mut *self.state;
        let captured = path.read_sequence(code.kept.options).iter().zip(path.read_sequence(code.kept.moves));
        let still_there =
            |entity, moves| board.world.is_alive(entity) && Word::from(board.world.moves(entity)) == moves;
        work.words.clear();
        work.words.extend(
            captured
                .filter(|&(&word, &moves)| still_there(Entity::from_word(word), moves))
                .map(|(&word, _)| word),
        );
        path.write_sequence(code.kept.options, &work.words);
        path.write_sequence(code.kept.moves, &[]);
    }

    fn resolve(&mut self, code: &ChoiceCode<W>, picked: &[Word]) {
        let path = &mut self.state.path;
        let exit = match &code.offers {
            Offers::Items { chosen, on_chosen, .. } => {
                path.write_sequence(*chosen, picked);
                picked.first().map(|_| *on_chosen)
            }
            Offers::Modes(modes) => {
                picked.first().and_then(|&mode| modes.get(mode as usize)).map(|mode| mode.1)
            }
        };
        path.at = exit.unwrap_or(code.skipped).into();
    }
}

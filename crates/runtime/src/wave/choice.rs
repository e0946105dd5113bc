//! A Choice: what it reads on arrival, how it opens, and which answers it takes.

use super::{At, Awaiting, Halt, Misuse, Path, State, Wave};
use crate::compile::{ChoiceCode, KeptChoice, Menu, Offers, Op, Pc, Program};
use crate::value::{AsWord, Entity, Name, Type, Value, Word, string_of};
use crate::world::World;
use crate::{Flow, List, Output, Text};

/// The open Choice. Answer it with places in its list of options.
pub struct Choice<'a, W: World> {
    program: &'a Program<W>,
    code: &'a Menu,
    path: &'a Path<W::Task>,
}

impl<'a, W: World> Choice<'a, W> {
    pub(super) fn open(program: &'a Program<W>, state: &'a State<W>) -> Option<Self> {
        let At::Choice { node, open: true } = state.path.at else { return None };
        let code = program.menu(node, &state.path)?;
        state.in_wave.then_some(Self { program, code, path: &state.path })
    }

    /// What to ask the player. It may be empty.
    pub fn prompt(&self) -> String {
        string_of(self.path.read_sequence(self.code.kept.prompt))
    }

    /// Who decides.
    pub fn chooser(&self) -> Entity {
        Entity::from_word(self.path.read(self.code.kept.chooser))
    }

    /// Entities, numbers or names; for a pick among modes, their labels.
    pub fn options(&self) -> impl ExactSizeIterator<Item = Value> + use<'a, W> {
        let program = self.program;
        let code = self.code;
        self.words().iter().map(move |&word| match &code.offers {
            Offers::Items { ty, .. } => Value::of_scalar(word, ty, program.names()),
            Offers::Labels { labels, .. } => {
                Value::Text(labels.get(word as usize).cloned().unwrap_or_default())
            }
            Offers::Modes(modes) => {
                Value::Text(modes.get(word as usize).map(|mode| mode.0.clone()).unwrap_or_default())
            }
        })
    }

    /// The type of the options.
    pub fn offers(&self) -> &'a Type {
        match &self.code.offers {
            Offers::Items { ty, .. } => ty,
            Offers::Labels { .. } | Offers::Modes(_) => &Type::Text,
        }
    }

    /// The most options that an answer may have. It is 0 if there are none, so that only a skip will do.
    pub fn most(&self) -> usize {
        usize::try_from(self.path.read(self.code.kept.count)).unwrap_or(1).max(1).min(self.words().len())
    }

    /// The fewest options that an answer may have, skipping aside.
    pub fn fewest(&self) -> usize {
        usize::try_from(self.path.read(self.code.kept.fewest)).unwrap_or(1).max(1).min(self.most())
    }

    /// Whether the empty answer is allowed.
    pub fn can_skip(&self) -> bool {
        self.path.read(self.code.kept.can_skip) != 0
    }

    fn words(&self) -> &'a [Word] {
        self.path.read_sequence(self.code.kept.options)
    }

    /// Checks an answer, and gathers the options that it picks into `picked`.
    fn check_answer(&self, picks: &[usize], picked: &mut Vec<Word>) -> Result<(), Misuse> {
        let options = self.words();
        let most = self.most();
        let fewest = self.fewest();
        if picks.len() > most {
            return Err(Misuse::TooMany { most });
        }
        if picks.len() < fewest && !(picks.is_empty() && self.can_skip()) {
            return Err(Misuse::TooFew { fewest });
        }
        picked.clear();
        if let [only] = *picks {
            picked.push(*options.get(only).ok_or(Misuse::NotOffered)?);
            return Ok(());
        }
        // The buffer first serves as one flag an option, to find a repeated pick without allocating.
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

/// A Choice that an action can open. See [`Build::question`](crate::Build::question).
#[derive(Clone, Copy)]
pub struct Question {
    pub(crate) which: Output<i64>,
    pub(crate) place: i64,
    pub(crate) kept: KeptChoice,
    pub(crate) answer: Output<List>,
}

/// What a [`Question`] asks this time.
#[derive(Clone, Copy, Debug)]
pub struct ChoiceRequest {
    pub(crate) options: List,
    pub(crate) fewest: usize,
    pub(crate) most: usize,
    pub(crate) can_skip: bool,
    pub(crate) prompt: Text,
    pub(crate) chooser: Entity,
}

impl ChoiceRequest {
    /// Asks `chooser` for exactly one of the options.
    pub fn new(options: List, prompt: Text, chooser: Entity) -> Self {
        Self { options, fewest: 1, most: 1, can_skip: false, prompt, chooser }
    }

    /// Asks for another number of picks. Both counts are brought within the number of options.
    pub fn picks(self, fewest: usize, most: usize) -> Self {
        Self { fewest, most, ..self }
    }

    /// Says whether the empty answer is allowed. With nobody to ask, the answer is empty if it is, and otherwise
    /// the first options.
    pub fn can_skip(self, can_skip: bool) -> Self {
        Self { can_skip, ..self }
    }
}

impl<W: World> Program<W> {
    #[inline]
    fn menu(&self, node: Pc, path: &Path<W::Task>) -> Option<&Menu> {
        match self.op(node) {
            Op::Choice(code) => Some(&code.menu),
            _ => {
                let questions = self.questions.get(node.0 as usize)?.as_ref()?;
                questions.menus.get(path.read(questions.asked) as usize)
            }
        }
    }
}

impl<W: World> Wave<'_, W> {
    /// Prepares a Choice. Return the result from the action, which is resumed once it has been answered.
    pub fn ask(&mut self, question: Question, request: ChoiceRequest) -> Flow {
        self.set(question.which, question.place);
        self.store(question.kept.options, request.options.to_word());
        self.keep_request(&question.kept, request);
        Flow::Ask
    }

    /// Whether a pick among these entities must be asked even if it leaves no choice. See [`World::always_asks`].
    pub fn must_ask_about(&self, options: List) -> bool {
        let content = self.content();
        W::always_asks(content) && self.items(options).any(|it| self.world().is_secret(content, it))
    }

    /// What was picked, once the action is resumed after [`ask`](Self::ask).
    pub fn answer_to(&mut self, question: Question) -> List {
        self.read(question.answer)
    }

    fn keep_request(&mut self, kept: &KeptChoice, request: ChoiceRequest) {
        let [fewest, most] =
            [request.fewest, request.most].map(|count| count.min(crate::limits::LIST) as Word);
        let chooser = self.world().decider(request.chooser);
        let slots = [kept.count, kept.fewest, kept.can_skip, kept.chooser];
        let words = [most, fewest, request.can_skip.into(), chooser.to_word()];
        self.state.path.update::<4>(|place| slots[place], |place, _| words[place]);
        self.store(kept.prompt, request.prompt.to_word());
    }

    pub(super) fn open_question(&mut self, node: Pc) {
        match self.program.menu(node, &self.state.path) {
            Some(menu) if self.can_ask(menu) => self.pause(At::Choice { node, open: false }),
            Some(menu) => self.answer_by_default(node, menu),
            None => self.state.path.at = At::Again(node),
        }
    }

    fn answer_by_default(&mut self, node: Pc, menu: &Menu) {
        let mut picked = std::mem::take(&mut self.state.buffers.words);
        let path = &self.state.path;
        // An action's question has no `skipped` exit, so it needs an answer unless it allows none.
        let must_pick = menu.skipped.is_none() && path.read(menu.kept.can_skip) == 0;
        let count = if must_pick { path.read(menu.kept.fewest) as usize } else { 0 };
        picked.clear();
        picked.extend(path.read_sequence(menu.kept.options).iter().take(count));
        self.resolve(node, menu, &picked);
        self.state.buffers.words = picked;
    }

    pub(super) fn reach_choice(&mut self, node: Pc, code: &ChoiceCode<W>) -> Result<(), Halt> {
        self.read_choice(code)?;
        self.open_question(node);
        Ok(())
    }

    /// The Choice that a node has just read, whether or not it is open.
    pub(super) fn choice_of<'c>(&'c self, code: &'c Menu) -> Choice<'c, W> {
        Choice { program: self.program, code, path: &self.state.path }
    }

    pub(super) fn read_choice(&mut self, code: &ChoiceCode<W>) -> Result<(), Halt> {
        let options = self.get(&code.options)?;
        let count = self.get(&code.count)?;
        let prompt = self.get(&code.prompt)?;
        let chooser = self.get(&code.chooser)?;
        let most = usize::try_from(count).unwrap_or(1);
        self.keep_request(
            &code.menu.kept,
            ChoiceRequest {
                options,
                fewest: if code.up_to { 1 } else { most },
                most,
                can_skip: code.allow_skip,
                prompt,
                chooser,
            },
        );
        let code = &code.menu;
        let State { path, globals, buffers, .. } = &mut *self.state;
        path.write_sequence(code.kept.options, &[]);
        path.write_sequence(code.kept.moves, &[]);
        for &word in options.of(&buffers.scratch.words) {
            let entity = Entity::from_word(word);
            let is_entity = matches!(code.offers, Offers::Items { ty: Type::Entity(_), .. });
            let offered = match &code.offers {
                Offers::Items { ty: Type::Entity(_), .. } => {
                    !entity.is_none() && globals.world.is_alive(entity)
                }
                Offers::Items { ty: Type::Name(_), .. } => !Name::from_word(word).is_none(),
                _ => true,
            };
            // Kept, so that an entity that moves before the Choice opens can be dropped.
            let moves = if is_entity { globals.world.moves(entity) } else { 0 };
            if offered {
                path.append(code.kept.options, [word].into_iter());
                path.append(code.kept.moves, [moves.into()].into_iter());
            }
        }
        Ok(())
    }

    pub(super) fn serve_choice(&mut self, node: Pc, open: bool) -> Option<Awaiting> {
        let Some(code) = self.program.menu(node, &self.state.path) else {
            self.state.path.at = At::Return;
            return None;
        };
        // Other paths have run since the options were read. An action vouches for its own.
        if !open && code.skipped.is_some() && matches!(code.offers, Offers::Items { ty: Type::Entity(_), .. })
        {
            self.drop_stale_options(code);
        }
        if !self.can_ask(code) {
            self.answer_by_default(node, code);
            return None;
        }
        self.state.path.at = At::Choice { node, open: true };
        // Time that passed before the Choice does not count for a timer after it.
        self.state.credit = 0;
        Some(Awaiting::Choice)
    }

    pub(super) fn answer(&mut self, picks: &[usize]) -> Result<(), Misuse> {
        let mut picked = std::mem::take(&mut self.state.buffers.words);
        let checked = Choice::open(self.program, self.state)
            .ok_or(Misuse::NoChoice)
            .and_then(|choice| choice.check_answer(picks, &mut picked));
        if let (Ok(()), At::Choice { node, .. }) = (checked, self.state.path.at)
            && let Some(code) = self.program.menu(node, &self.state.path)
        {
            self.resolve(node, code, &picked);
        }
        self.state.buffers.words = picked;
        checked
    }

    fn can_ask(&self, code: &Menu) -> bool {
        let path = &self.state.path;
        let has_options = !path.read_sequence(code.kept.options).is_empty();
        // Otherwise the others would learn that there was nothing to pick.
        let opens_empty = || W::always_asks(self.content()) && path.read(code.kept.can_skip) != 0;
        self.state.presenter && (has_options || opens_empty())
    }

    fn drop_stale_options(&mut self, code: &Menu) {
        let State { path, globals, buffers, .. } = &mut *self.state;
        let captured = path.read_sequence(code.kept.options).iter().zip(path.read_sequence(code.kept.moves));
        let still_there = |entity, moves| {
            globals.world.is_alive(entity) && Word::from(globals.world.moves(entity)) == moves
        };
        buffers.words.clear();
        buffers.words.extend(
            captured
                .filter(|&(&word, &moves)| still_there(Entity::from_word(word), moves))
                .map(|(&word, _)| word),
        );
        path.write_sequence(code.kept.options, &buffers.words);
        path.write_sequence(code.kept.moves, &[]);
    }

    pub(super) fn resolve(&mut self, node: Pc, code: &Menu, picked: &[Word]) {
        let path = &mut self.state.path;
        let exit = match &code.offers {
            Offers::Items { chosen, on_chosen, .. } => {
                path.write_sequence(*chosen, picked);
                picked.first().map(|_| *on_chosen)
            }
            Offers::Labels { chosen, .. } => {
                path.write_sequence(*chosen, picked);
                None
            }
            Offers::Modes(modes) => {
                picked.first().and_then(|&mode| modes.get(mode as usize)).map(|mode| mode.1)
            }
        };
        path.at = code.skipped.map_or(At::Again(node), |skipped| exit.unwrap_or(skipped).into());
    }
}

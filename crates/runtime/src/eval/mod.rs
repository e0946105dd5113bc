//! Computing values. Nothing here can change the world, pause, or draw a random number.

mod answers;
mod expr;
mod memory;
mod scratch;
mod sequences;
mod set_test;
mod spares;

use crate::catalog::Field;
use crate::compile::{Form, Program, VariableId};
use crate::value::{AsWord, DEFAULT_WORD, Entity, List, Text, Type, Value, Word, stored};
use crate::wave::Listeners;
use crate::world::World;
pub use answers::Answer;
pub(crate) use expr::Expr;
pub use expr::Input;
pub(crate) use memory::Memory;
pub(crate) use scratch::Scratch;
pub use sequences::ListStart;
pub use set_test::{NextPicks, SetTest};

/// Arguments that an event can carry.
pub(crate) const ARG_COUNT: u8 = 5;
pub(crate) const ARGS: usize = ARG_COUNT as usize;
/// The words at the start of every view: the entry that began the run, then its context.
pub(crate) const HEADER: usize = 5 + ARGS;

/// The first word of a view that no entry began.
const NO_ENTRY: Word = -1;

/// What a run is about. Any of its entities may be none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// The entity whose graph is running.
    pub host: Entity,
    /// Who is acting. For a reaction, the listener's owner.
    pub source: Entity,
    /// The entity that the run is aimed at.
    pub target: Entity,
    /// The card that the run is about.
    pub card: Entity,
    /// Five values whose meaning the event decides. None may be a list or a built text.
    pub args: [Word; ARGS],
}

impl Context {
    #[inline(always)]
    pub(crate) fn topic(&self) -> Word {
        self.args[2]
    }

    #[inline]
    pub(crate) fn header(&self, first: Word) -> [Word; HEADER] {
        let [a, b, c, d, e] = self.args;
        [
            first,
            self.host.to_word(),
            self.source.to_word(),
            self.target.to_word(),
            self.card.to_word(),
            a,
            b,
            c,
            d,
            e,
        ]
    }

    #[inline(always)]
    pub(crate) fn of_view(view: &[Word]) -> Self {
        let word = |field| view.get(field_slot(field) as usize).copied().unwrap_or(0);
        let entity = |field| Entity::from_word(word(field));
        Self {
            host: entity(Field::Host),
            source: entity(Field::Source),
            target: entity(Field::Target),
            card: entity(Field::Card),
            args: std::array::from_fn(|index| word(Field::Arg(index as u8))),
        }
    }
}

#[inline]
pub(crate) const fn field_slot(field: Field) -> u32 {
    match field {
        Field::Host => 1,
        Field::Source => 2,
        Field::Target => 3,
        Field::Card => 4,
        Field::Arg(index) if (index as usize) < ARGS => 5 + index as u32,
        Field::Arg(_) => u32::MAX,
    }
}

/// Everything that lasts between runs and that a value can depend on.
pub(crate) struct Globals<W> {
    pub(crate) world: W,
    pub(crate) listeners: Listeners,
    pub(crate) memory: Memory,
    pub(crate) parked: crate::wave::ParkedRuns,
}

crate::clone_by_fields!(impl[W: Clone] for Globals<W> { world, listeners, memory; parked });

/// What a value node is given: the world to read, a view, and room to build lists and texts.
pub struct Eval<'a, W: World> {
    pub(crate) program: &'a Program<W>,
    pub(crate) globals: &'a Globals<W>,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) view: &'a [Word],
}

impl<'a, W: World> Eval<'a, W> {
    /// The game's state as it is now.
    #[inline]
    pub fn world(&self) -> &'a W {
        &self.globals.world
    }

    /// The program's unchanging tables.
    #[inline]
    pub fn content(&self) -> &'a W::Content {
        &self.program.content
    }

    /// Computes an input. Once a limit has been met, the value is meaningless.
    #[inline(always)]
    pub fn get<T: AsWord>(&mut self, input: &Input<W, T>) -> T {
        T::from_word(self.word(&input.expr))
    }

    /// A slot of the run's context.
    #[inline(always)]
    pub fn field<T: AsWord>(&self, field: Field) -> T {
        T::from_word(expr::slot(self.view, field_slot(field)))
    }

    /// Computes something as if inside a run with this context.
    #[inline]
    pub fn within<T>(&mut self, context: &Context, compute: impl FnOnce(&mut Eval<'_, W>) -> T) -> T {
        compute(&mut self.with_view(&context.header(NO_ENTRY)))
    }

    /// The value of a turn or battle variable (`entity` is none), or of an entity's own.
    #[inline]
    pub fn variable<T: AsWord>(&mut self, variable: VariableId, entity: Entity) -> T {
        let program = self.program;
        let globals = self.globals;
        let Some(code) = program.variables.get(variable.0 as usize) else {
            return T::from_word(DEFAULT_WORD);
        };
        let form = Form::of(&code.ty);
        if let Some(word) = globals.memory.get(entity, variable) {
            return T::from_word(self.load(globals.memory.heap(), word, form));
        }
        // It has never been written, so it has its starting value: for an entity, that of its own definition.
        let graph = globals.world.graph_of(entity).and_then(|graph| program.graphs.get(graph.index()));
        let own = graph.and_then(|graph| graph.own_starts.iter().find(|(own, _)| *own == variable));
        T::from_word(match own.map(|(_, start)| start).or(entity.is_none().then_some(&code.start)) {
            Some(_) if entity.is_none() && code.lifetime == crate::Lifetime::Entity => DEFAULT_WORD,
            Some(stored::Stored::Scalar(word)) => *word,
            Some(stored::Stored::Sequence(items)) => self.copy_in(items, form),
            None => DEFAULT_WORD,
        })
    }

    /// The program's names, with those that graphs have coined.
    pub fn names(&self) -> &'a crate::Names {
        self.program.names()
    }

    /// The type of a turn, battle or entity variable.
    pub fn type_of(&self, variable: VariableId) -> &'a Type {
        self.program.variables.get(variable.0 as usize).map_or(&Type::Int, |code| &code.ty)
    }

    /// A word of the given type, as a value that outlives this evaluation.
    pub fn value(&self, word: Word, ty: &Type) -> Value {
        match ty {
            Type::Text => Value::Text(self.string(Text::from_word(word))),
            Type::List(_) => Value::of_sequence(self.words(List::from_word(word)), ty, self.program.names()),
            _ => Value::of_scalar(word, ty, self.program.names()),
        }
    }

    /// Says that the value being computed tells what an entity is. See [`Report::mentioned`](crate::Report::mentioned).
    pub fn mention(&mut self, entity: Entity) {
        if self.scratch.keeps_mentions {
            self.scratch.mentioned.push(entity);
        }
    }

    /// Counts work that is not a fixed amount. False once too much has been done: stop and give any value.
    #[inline]
    pub fn charge(&mut self, work: u64) -> bool {
        self.scratch.charge(work)
    }

    #[inline(always)]
    pub(crate) fn word(&mut self, expr: &Expr<W>) -> Word {
        match expr.immediate(|index| expr::slot(self.view, index)) {
            Ok(word) => word,
            Err(compute) => compute(self),
        }
    }

    #[inline]
    pub(crate) fn with_view<'b>(&'b mut self, view: &'b [Word]) -> Eval<'b, W> {
        Eval { program: self.program, globals: self.globals, scratch: self.scratch, view }
    }

    /// The item that the list node at this place in its graph is looking at.
    pub(crate) fn current_item(&self, node: usize) -> Word {
        self.scratch.items.iter().rfind(|(owner, _)| *owner == node).map_or(0, |(_, item)| *item)
    }

    /// Computes an `EachInput` of a list node for one item, dropping whatever that built.
    pub(crate) fn for_item<T: AsWord>(&mut self, node: usize, item: Word, input: &Input<W, T>) -> T {
        let mark = self.scratch.words.len();
        self.scratch.items.push((node, item));
        let value = self.get(input);
        self.scratch.items.pop();
        self.scratch.words.truncate(mark);
        value
    }
}

impl<W: World + Clone + Send> Eval<'_, W> {
    /// Computes something on a changed copy of the world. The copy is costly, so this is for rare questions.
    pub fn with_changed_world<T>(
        &mut self,
        change: impl FnOnce(&mut W),
        compute: impl FnOnce(&mut Eval<'_, W>) -> T,
    ) -> T {
        const COPYING: u64 = 1_000;
        self.charge(COPYING);
        let mut globals = match self.scratch.spares.take::<Globals<W>>() {
            Some(mut spare) => {
                Globals::clone_from(&mut spare, self.globals);
                spare
            }
            None => Box::new(self.globals.clone()),
        };
        change(&mut globals.world);
        let value = compute(&mut Eval {
            program: self.program,
            globals: &globals,
            scratch: self.scratch,
            view: self.view,
        });
        self.scratch.spares.give(globals);
        value
    }
}

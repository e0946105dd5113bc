//! What an action reads and writes: its inputs, its results, the world and variables.

use super::{Halt, Path, State, Wave};
use crate::catalog::Field;
use crate::check::Lifetime;
use crate::compile::{Form, Kept, Output, Slot, VariableId};
use crate::eval::{Context, Eval, Expr, HEADER, Input, Scratch, field_slot};
use crate::limits::{self, Limit};
use crate::value::{AsWord, DEFAULT_WORD, Entity, List, Word};
use crate::world::World;

impl<'a, W: World> Wave<'a, W> {
    /// The same wave at another address. Give that to a function that is not inlined, and this one can stay in
    /// registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Wave<'_, W> {
        Wave { program: self.program, state: self.state }
    }

    /// The game's state as it is now.
    #[inline(always)]
    pub fn world(&self) -> &W {
        &self.state.globals.world
    }

    /// No graph hears of a change until it is [raised](Self::raise).
    #[inline(always)]
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.state.globals.world
    }

    /// The program's unchanging tables. They can be held while the world is changed.
    #[inline(always)]
    pub fn content(&self) -> &'a W::Content {
        &self.program.content
    }

    /// Computes an input as things stand now. Fails if that meets a limit.
    #[inline(always)]
    pub fn get<T: AsWord>(&mut self, input: &Input<W, T>) -> Result<T, Halt> {
        self.word(&input.expr).map(T::from_word)
    }

    /// Reads an input on arrival. When the action is resumed, gives what it passed to [`keep`](Self::keep).
    #[inline(always)]
    pub fn kept<T: AsWord>(&mut self, kept: &Kept<W, T>) -> Result<T, Halt> {
        if self.is_resumed() { Ok(self.read(kept.store)) } else { self.get(&kept.input) }
    }

    /// Call this for each kept input before asking for [`Flow::Again`](super::Flow::Again).
    #[inline]
    pub fn keep<T: AsWord>(&mut self, kept: &Kept<W, T>, value: T) {
        if !self.is_resumed() {
            self.set(kept.store, value);
        }
    }

    /// Whether the action is going on after [`Flow::Again`](super::Flow::Again).
    #[inline(always)]
    pub fn is_resumed(&self) -> bool {
        self.state.buffers.resumed
    }

    /// A slot of the run's context.
    #[inline(always)]
    pub fn field<T: AsWord>(&self, field: Field) -> T {
        T::from_word(self.state.path.read(Slot { index: field_slot(field), form: Form::Scalar }))
    }

    /// The run's whole context, which is quicker than asking for several [fields](Self::field).
    #[inline(always)]
    pub fn context(&self) -> Context {
        static BLANK: [Word; HEADER] = [DEFAULT_WORD; HEADER];
        let header = self.state.path.view().first_chunk().unwrap_or_else(|| crate::rarely(&BLANK));
        Context::of_view(header)
    }

    /// An item of a list, or the default past its end.
    #[inline(always)]
    pub fn item<T: AsWord>(&self, list: List, index: usize) -> T {
        T::from_word(self.state.buffers.scratch.item(list, index))
    }

    /// All the items of a list.
    #[inline(always)]
    pub fn items<T: AsWord>(&self, list: List) -> impl ExactSizeIterator<Item = T> {
        list.of(&self.state.buffers.scratch.words).iter().map(|&word| T::from_word(word))
    }

    /// Computes something pure in the middle of an action.
    #[inline(always)]
    pub fn query<T>(&mut self, compute: impl FnOnce(&mut Eval<'_, W>) -> T) -> Result<T, Halt> {
        let value = compute(&mut self.eval());
        self.state.buffers.scratch.limit_met.map_or(Ok(value), |limit| crate::rarely(Err(Halt(limit))))
    }

    /// Up to `count` different items of a list. `pick` gives a place below the number that are left.
    pub fn sample(
        &mut self,
        list: List,
        count: usize,
        mut pick: impl FnMut(&mut W, usize) -> usize,
    ) -> Result<List, Halt> {
        // Other values may share the list, so a copy is shuffled.
        let copy = self.query(|eval| eval.filter(list, |_, _: Word| true))?;
        let items = &mut self.state.buffers.scratch.words[copy.start as usize..][..copy.len()];
        // The first steps of a Fisher-Yates shuffle.
        for place in 0..count.min(items.len()) {
            let left = items.len() - place;
            items.swap(place, place + pick(&mut self.state.globals.world, left).min(left - 1));
        }
        Ok(copy.slice(0, count))
    }

    /// Counts work that is not a fixed amount, such as a pass over a list that the action makes itself.
    #[inline(always)]
    pub fn charge(&mut self, work: u64) -> Result<(), Halt> {
        let scratch = &mut self.state.buffers.scratch;
        scratch.charge(work);
        scratch.limit_met.map_or(Ok(()), |limit| crate::rarely(Err(Halt(limit))))
    }

    /// Gives a task the work and room for lists that a new one has. Lists and texts that it has computed are gone.
    #[inline]
    pub fn renew_allowance(&mut self) {
        self.state.buffers.scratch.begin_step();
    }

    /// What was last stored in a result or progress; the type's default until then.
    #[inline]
    pub fn read<T: AsWord>(&mut self, output: Output<T>) -> T {
        T::from_word(self.load(output.slot))
    }

    /// Whether anything could read it: a wire, the node itself, or a host that is watching.
    #[inline(always)]
    pub fn is_wanted<T>(&self, output: Output<T>) -> bool {
        output.is_read | self.is_watched()
    }

    /// Stores a result or progress for the rest of the run. A list or text is copied.
    #[inline(always)]
    pub fn set<T: AsWord>(&mut self, output: Output<T>, value: T) {
        self.store(output.slot, value.to_word());
    }

    /// Stores several results at once. None may be a list or a text.
    #[inline(always)]
    pub fn set_all<const N: usize>(&mut self, outputs: &[Output<Word>; N], values: [Word; N]) {
        if outputs.iter().fold(self.is_watched(), |is_wanted, output| is_wanted | output.is_read) {
            self.state.path.update::<N>(|place| outputs[place].slot, |place, _| values[place]);
        }
    }

    /// Empties a list result.
    #[inline(always)]
    pub fn clear(&mut self, output: Output<List>) {
        if self.is_wanted(output) {
            self.state.path.update::<1>(|_| output.slot, |_, handle| crate::value::stored::emptied(handle));
        }
    }

    /// Adds an item to a list result.
    #[inline(always)]
    pub fn append<T: AsWord>(&mut self, output: Output<List>, item: T) {
        if self.is_wanted(output) {
            let State { path, buffers, .. } = &mut *self.state;
            append(path, &mut buffers.scratch, (output.slot, output.is_read), &[item]);
        }
    }

    /// Adds a list that the world holds to a list result.
    #[inline(always)]
    pub fn append_from<T: AsWord>(&mut self, output: Output<List>, items: impl FnOnce(&W) -> &[T]) {
        if self.is_wanted(output) {
            let State { path, buffers, globals, .. } = &mut *self.state;
            append(path, &mut buffers.scratch, (output.slot, output.is_read), items(&globals.world));
        }
    }

    /// Writes a turn or battle variable (`entity` is none), or an entity's own.
    pub fn set_variable<T: AsWord>(&mut self, variable: VariableId, entity: Entity, value: T) {
        let Some(code) = self.program.variables.get(variable.0 as usize) else { return };
        match Form::of(&code.ty) {
            Form::Scalar => self.state.globals.memory.set_scalar(entity, variable, value.to_word()),
            form => {
                let items = self.eval().sequence(value.to_word(), form);
                self.state.globals.memory.set_sequence(
                    entity,
                    variable,
                    items.of(&self.state.buffers.scratch.words),
                );
            }
        }
    }

    /// Gives one entity the present values of another's variables.
    pub fn copy_variables(&mut self, from: Entity, to: Entity) {
        for nth in 0.. {
            let Some(variable) = self.state.globals.memory.written(from, nth) else { break };
            let word: Word = self.eval().variable(variable, from);
            self.set_variable(variable, to, word);
        }
    }

    /// Fixes an entity's variables at their present values, so that they survive a change of definition.
    pub fn pin_variables(&mut self, entity: Entity) {
        let graph = self.world().graph_of(entity).and_then(|graph| self.program.graphs.get(graph.index()));
        for (variable, _) in graph.into_iter().flat_map(|graph| &graph.own_starts) {
            let word: Word = self.eval().variable(*variable, entity);
            self.set_variable(*variable, entity, word);
        }
    }

    /// Puts an entity's variables back to the starting values of its definition.
    pub fn reset_variables(&mut self, entity: Entity) {
        self.state.globals.memory.forget(entity);
    }

    /// Puts the turn's variables back to their starting values.
    #[inline]
    pub fn reset_turn_variables(&mut self) {
        for nth in 0.. {
            let memory = &mut self.state.globals.memory;
            let Some(variable) = memory.written(Entity::NONE, nth) else { break };
            let code = &self.program.variables[variable.0 as usize];
            if code.lifetime == Lifetime::Turn {
                memory.set(Entity::NONE, variable, &code.start);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn eval(&mut self) -> Eval<'_, W> {
        let state = &mut *self.state;
        Eval {
            program: self.program,
            globals: &state.globals,
            scratch: &mut state.buffers.scratch,
            view: state.path.view(),
        }
    }

    #[inline(always)]
    pub(crate) fn word(&mut self, expr: &Expr<W>) -> Result<Word, Halt> {
        let path = &self.state.path;
        match expr.immediate(|index| path.read(Slot { index, form: Form::Scalar })) {
            Ok(word) => Ok(word),
            Err(compute) => self.query(compute),
        }
    }

    #[inline(always)]
    pub(crate) fn load(&mut self, slot: Slot) -> Word {
        let word = self.state.path.read(slot);
        if slot.form == Form::Scalar { word } else { self.load_sequence(word, slot.form) }
    }

    #[inline(never)]
    fn load_sequence(&mut self, handle: Word, form: Form) -> Word {
        let mut eval = self.eval();
        eval.load(eval.view, handle, form)
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, slot: Slot, word: Word) {
        if slot.form == Form::Scalar {
            self.state.path.write(slot, word)
        } else {
            std::hint::cold_path();
            self.store_sequence(slot, word)
        }
    }

    #[inline(never)]
    fn store_sequence(&mut self, slot: Slot, word: Word) {
        if word == DEFAULT_WORD {
            return self.state.path.update::<1>(|_| slot, |_, handle| crate::value::stored::emptied(handle));
        }
        let items = if slot.form == Form::List {
            List::from_word(word)
        } else {
            self.eval().sequence(word, slot.form)
        };
        self.state.path.write_sequence(slot, items.of(&self.state.buffers.scratch.words));
    }
}

#[inline(never)]
fn append<T: AsWord, J>(
    path: &mut Path<J>,
    scratch: &mut Scratch,
    (slot, is_read): (Slot, bool),
    items: &[T],
) {
    if List::from_word(path.read(slot)).len() + items.len() <= limits::LIST {
        path.append(slot, items.iter().map(|item| item.to_word()));
    } else if is_read {
        // A list that is kept only for a watcher must not stop the wave.
        scratch.fail(Limit::List);
    }
}

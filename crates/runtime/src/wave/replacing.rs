//! Following a new deal of hidden cards in all that graphs hold.

use std::collections::VecDeque;

use super::delayed::entity_places;
use super::{Engine, Job, Path, Viewpoint, Wave, entry_of};
use crate::compile::{EntryId, KnownTo, VariableId};
use crate::eval::Context;
use crate::value::{AsWord, Entity, Type, Word, stored};
use crate::world::World;

/// No run is parked under it.
const NO_TICKET: u32 = u32::MAX;

impl<W: World> Engine<W> {
    /// Makes every variable and result that holds one entity hold another. A delayed body is dropped if its host is
    /// among those that are replaced.
    pub(crate) fn replace_entities(
        &mut self,
        is_hidden: &dyn Fn(Entity) -> bool,
        replacement: &dyn Fn(Entity) -> Option<Entity>,
    ) {
        let Wave { program, state } = self.wave();
        let replaced = |word| replacement(Entity::from_word(word)).map_or(word, AsWord::to_word);
        let replace_in = |view: &mut [Word]| {
            // The first place is the host's, whose graph it is.
            for place in Vec::from_iter(entity_places(program, view).skip(1)) {
                view[place] = replaced(view[place]);
            }
        };
        state.delayed.retain(|body| !is_hidden(body.trigger.host));
        for body in &mut state.delayed {
            replace_in(&mut body.view);
        }
        for run in state.globals.parked.runs_mut() {
            replace_in(&mut run.view);
        }
        let replace_in_job = |job: &mut Job<W::Task>| {
            if let Job::Run { context, .. } = job {
                context.card = replacement(context.card).unwrap_or(context.card);
            }
        };
        state.queue.iter_mut().for_each(replace_in_job);
        let running = state.in_wave.then_some(&mut state.path);
        for path in running.into_iter().chain(&mut state.just_paused).chain(&mut state.paused_paths) {
            for range in path.views() {
                replace_in(&mut path.words[range]);
            }
            path.pending.iter_mut().for_each(replace_in_job);
        }
        let memory = &mut state.globals.memory;
        let type_of = |variable: VariableId| &program.variables[variable.0 as usize].ty;
        let cells = memory.all().filter(|cell| matches!(type_of(cell.1).item(), Type::Entity(_)));
        for (holder, variable, word) in Vec::from_iter(cells) {
            if type_of(variable).is_list() {
                let items =
                    Vec::from_iter(stored::read(memory.heap(), word).iter().map(|&item| replaced(item)));
                memory.set_sequence(holder, variable, &items);
            } else {
                memory.set_scalar(holder, variable, replaced(word));
            }
        }
    }

    pub(crate) fn is_parked_in_secret(&self, ticket: u32, viewpoint: &dyn Viewpoint<W>) -> bool {
        let globals = &self.state.globals;
        globals.parked.iter().find(|run| run.ticket == ticket).is_some_and(|run| {
            let known_to = self.program.entry(entry_of(run.view[0])).known_to;
            is_kept_from(viewpoint, &globals.world, known_to, Context::of_view(&run.view).source)
        })
    }
}

/// Drops those of the runs that have yet to begin.
pub(super) fn drop_jobs<'a, T: 'a>(
    queue: &mut VecDeque<Job<T>>,
    paths: impl Iterator<Item = &'a mut Path<T>>,
    is_dropped: impl Fn(EntryId, &Context) -> bool,
) {
    let goes = |job: &Job<T>| matches!(job, Job::Run { entry, context } if is_dropped(*entry, context));
    queue.retain(|job| !goes(job));
    // Frames count the jobs beneath them, so each gives way to one that does nothing.
    for job in paths.flat_map(|path| &mut path.pending).filter(|job| goes(job)) {
        *job = Job::Parked(NO_TICKET);
    }
}

pub(super) fn is_kept_from<W: World>(
    viewpoint: &dyn Viewpoint<W>,
    world: &W,
    known_to: Option<KnownTo>,
    source: Entity,
) -> bool {
    match known_to {
        None => false,
        Some(KnownTo::Source) => !viewpoint.answers_for(world, source),
        Some(KnownTo::Nobody) => true,
    }
}

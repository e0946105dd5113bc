//! Turns saved ids and values back into a program's indices and words.

use super::SnapshotError;
use super::fit::Fit;
use super::shape::{LooseNode, SavedGraph, SavedStart, SavedTrigger, SavedView};
use crate::compile::{EntryId, GraphId, Origin, Pc, Program, SlotKey};
use crate::eval::Context;
use crate::limits;
use crate::value::stored::Stored;
use crate::value::{AsWord, Decimal, Type, Value, Word, words_of};
use crate::wave::{DelayedTrigger, Path, RunId, first_word};
use crate::world::World;

pub(super) struct Resolver<'a, W: World> {
    pub(super) program: &'a Program<W>,
    saved: &'a [SavedGraph],
    /// One for each of those.
    fits: Vec<Fit>,
    /// Words that views may still take. A small file can name a large view many times.
    room: std::cell::Cell<usize>,
}

impl<'a, W: World> Resolver<'a, W> {
    pub(super) fn new(
        program: &'a Program<W>,
        saved: &'a [SavedGraph],
        edition: u32,
    ) -> Result<Self, SnapshotError> {
        let fits = saved.iter().map(|graph| Fit::find(program, graph, edition)).collect::<Result<_, _>>()?;
        Ok(Self { program, saved, fits, room: (8 * limits::VIEW_WORDS).into() })
    }

    fn fit(&self, graph: GraphId) -> Option<&Fit> {
        self.fits.iter().find(|fit| fit.graph == graph)
    }

    /// A control node of the graph that the path is in.
    pub(super) fn node(&self, graph: Option<GraphId>, id: &str) -> Result<Pc, SnapshotError> {
        let damaged =
            || SnapshotError::Damaged(format!("it is paused at {id:?}, which is no node of that graph"));
        let graph = graph.ok_or_else(damaged)?;
        let place = self.fit(graph).and_then(|fit| fit.node(self.program, id)).ok_or_else(damaged)?;
        let code = self.program.graph(graph);
        code.nodes[place as usize].ok_or_else(|| match self.entry_at(Origin { graph, node: place }) {
            // It began with a step when the save was made.
            Some(_) => SnapshotError::GraphChanged { kind: code.kind.to_string(), id: code.id.clone() },
            None => damaged(),
        })
    }

    /// A node of the present graph, by its id or else as waiting work has found it again.
    pub(super) fn loose(&self, (kind, id, node): &LooseNode) -> Option<Origin> {
        let graph = self.program.find_graph(kind, id)?;
        let by_id = self.program.graph(graph).nodes.get_index_of(node).map(|place| place as u32);
        let renamed = || {
            let saved = self.saved.iter().find(|saved| saved.kind == *kind && saved.id == *id)?;
            Fit::of(self.program, saved, graph)?.node(self.program, node)
        };
        Some(Origin { graph, node: by_id.or_else(renamed)? })
    }

    /// What a saved slot is called now. `None` if the work cannot get to its node.
    fn slot_key(&self, graph: GraphId, saved: &SlotKey) -> Option<SlotKey> {
        let code = self.program.graph(graph);
        let id = |node: &str| {
            Some(code.nodes.get_index(self.fit(graph)?.node(self.program, node)? as usize)?.0.clone())
        };
        Some(match saved {
            SlotKey::Result(node, port) => SlotKey::Result(id(node)?, port.clone()),
            SlotKey::Progress(node, name) => SlotKey::Progress(id(node)?, name.clone()),
            SlotKey::Variable(name) if !code.slots.contains_key(saved) => {
                SlotKey::Variable(code.former_names.get(name)?.clone())
            }
            _ => saved.clone(),
        })
    }

    pub(super) fn entry_at(&self, origin: Origin) -> Option<EntryId> {
        self.program
            .graph(origin.graph)
            .entries
            .clone()
            .map(EntryId)
            .find(|&entry| self.program.entry(entry).origin == origin)
    }

    pub(super) fn start(&self, saved: &SavedStart) -> Result<(EntryId, Context), SnapshotError> {
        let entry = self.fits.get(saved.graph).and_then(|fit| {
            self.entry_at(Origin { graph: fit.graph, node: fit.node(self.program, &saved.entry)? })
        });
        let entry = entry.ok_or_else(|| {
            SnapshotError::Damaged(format!("a run starts at {:?}, which is no entry node", saved.entry))
        })?;
        let (host, source, target, card) = saved.about;
        let mut context = Context { host, source, target, card, ..Context::default() };
        for (&index, value) in &saved.args {
            let arg = context
                .args
                .get_mut(usize::from(index))
                .ok_or(SnapshotError::damaged("an event has too many arguments"))?;
            *arg = self.scalar(value, self.program.entry(entry).arg_type(index), "an event's argument")?;
        }
        Ok((entry, context))
    }

    /// Opens a view on top of a path, and returns the entry that began it.
    pub(super) fn open_view<T>(
        &self,
        path: &mut Path<T>,
        saved: &SavedView,
    ) -> Result<EntryId, SnapshotError> {
        let (entry, context) = self.start(&saved.start)?;
        let id = self.program.entry(entry).origin.graph;
        let graph = self.program.graph(id);
        self.room.set(
            self.room
                .get()
                .checked_sub(graph.template.len())
                .ok_or(SnapshotError::damaged("it has too many runs"))?,
        );
        path.open_view(
            context.header(first_word(entry, saved.essential, RunId::default())),
            graph.fresh_view(),
        );
        // A variable that a patch removed is left behind, and one that it added has its starting value.
        for (key, value, stamp) in &saved.values {
            let Some((slot, ty)) = self.slot_key(id, key).and_then(|key| graph.slots.get(&key)) else {
                continue;
            };
            let name = match key {
                SlotKey::Variable(name) | SlotKey::Returned(name) => name.clone(),
                SlotKey::Result(node, port) | SlotKey::Progress(node, port) => format!("{node}.{port}"),
            };
            let name = format!("{name:?} of {} {:?}", graph.kind, graph.id);
            self.stored(value, ty, &name)?.write_to(&mut path.words, path.base, slot.index as usize);
            if *stamp != 0 {
                path.stamp(path.base + slot.index as usize, *stamp);
            }
        }
        Ok(entry)
    }

    pub(super) fn stored(&self, value: &Value, ty: &Type, name: &str) -> Result<Stored, SnapshotError> {
        let items = match (ty, value) {
            (Type::Text, Value::Text(text)) => words_of(text).collect(),
            (Type::List(item), Value::List(items)) => {
                items.iter().map(|one| self.scalar(one, item, name)).collect::<Result<_, _>>()?
            }
            _ if ty.is_sequence() => return Err(SnapshotError::TypeChanged { name: name.to_owned() }),
            _ => return self.scalar(value, ty, name).map(Stored::Scalar),
        };
        Some(items)
            .filter(|items: &Vec<_>| items.len() <= limits::LIST)
            .map(Stored::Sequence)
            .ok_or(SnapshotError::damaged("a list is too long"))
    }

    fn scalar(&self, value: &Value, ty: &Type, name: &str) -> Result<Word, SnapshotError> {
        Ok(match (ty, value) {
            (Type::Bool, Value::Bool(value)) => value.to_word(),
            (Type::Int | Type::Text, Value::Int(value)) => *value,
            (Type::Float, Value::Float(value)) => value.to_word(),
            (Type::Float, Value::Int(value)) => Decimal::from_int(*value).to_word(),
            (Type::Entity(_), Value::Entity(entity)) => entity.to_word(),
            (Type::Name(kind), Value::Name(id)) => {
                let found = self.program.names().find_saved(kind, id);
                found
                    .ok_or_else(|| SnapshotError::Missing { kind: kind.to_string(), id: id.clone() })?
                    .to_word()
            }
            _ => return Err(SnapshotError::TypeChanged { name: name.to_owned() }),
        })
    }

    pub(super) fn phase(&self, name: &str) -> Result<usize, SnapshotError> {
        let found = W::PHASES.iter().position(|&phase| phase == name);
        found.ok_or_else(|| SnapshotError::Missing { kind: "phase".to_owned(), id: name.to_owned() })
    }

    pub(super) fn trigger(&self, saved: &SavedTrigger) -> Result<DelayedTrigger, SnapshotError> {
        let SavedTrigger { id, source, target, card, .. } = *saved;
        let card_definition =
            saved.card_definition.as_ref().and_then(|(kind, id)| self.program.find_graph(kind, id));
        Ok(DelayedTrigger {
            id,
            host: saved.host,
            is_secret: saved.is_secret,
            source,
            target,
            card,
            card_definition,
            phase: self.phase(&saved.phase)?,
        })
    }
}

use crate::compile::VariableId;
use crate::value::{Entity, Word, stored};

/// The variables that outlive a run. Only those that have been written take room.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// Sorted. Turn and battle variables belong to the entity none.
    cells: Vec<((Entity, VariableId), Word)>,
    heap: Vec<Word>,
}

crate::clone_by_fields!(impl for Memory { ; cells, heap });

impl Memory {
    pub(crate) fn clear(&mut self) {
        self.cells.clear();
        self.heap.clear();
    }

    pub(crate) fn heap(&self) -> &[Word] {
        &self.heap
    }

    #[inline]
    pub(crate) fn get(&self, entity: Entity, variable: VariableId) -> Option<Word> {
        self.find(entity, variable).ok().map(|index| self.cells[index].1)
    }

    pub(crate) fn set_scalar(&mut self, entity: Entity, variable: VariableId, word: Word) {
        let index = self.place(entity, variable);
        self.cells[index].1 = word;
    }

    pub(crate) fn set_sequence(&mut self, entity: Entity, variable: VariableId, items: &[Word]) {
        let index = self.place(entity, variable);
        self.cells[index].1 = stored::write(&mut self.heap, 0, self.cells[index].1, items);
    }

    pub(crate) fn set(&mut self, entity: Entity, variable: VariableId, value: &stored::Stored) {
        match value {
            stored::Stored::Scalar(word) => self.set_scalar(entity, variable, *word),
            stored::Stored::Sequence(items) => self.set_sequence(entity, variable, items),
        }
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        let first = self.cells.partition_point(|cell| cell.0.0 < entity);
        let end = self.cells.partition_point(|cell| cell.0.0 <= entity);
        self.cells.drain(first..end);
    }

    /// Puts one variable back to its start, on everything that has it.
    pub(crate) fn forget_variable(&mut self, variable: VariableId) {
        self.cells.retain(|cell| cell.0.1 != variable);
    }

    /// The `nth` variable that has been written on an entity.
    pub(crate) fn written(&self, entity: Entity, nth: usize) -> Option<VariableId> {
        let first = self.cells.partition_point(|cell| cell.0.0 < entity);
        self.cells.get(first + nth).filter(|cell| cell.0.0 == entity).map(|cell| cell.0.1)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Entity, VariableId, Word)> {
        self.cells.iter().map(|&((entity, variable), word)| (entity, variable, word))
    }

    #[inline]
    fn find(&self, entity: Entity, variable: VariableId) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&(entity, variable), |cell| cell.0)
    }

    fn place(&mut self, entity: Entity, variable: VariableId) -> usize {
        self.find(entity, variable).unwrap_or_else(|index| {
            self.cells.insert(index, ((entity, variable), 0));
            index
        })
    }
}

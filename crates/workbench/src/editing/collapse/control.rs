//! Whether control would go through a call just as it went through the selected nodes.
//!
//! A call has one way in, always goes on, waits for every path that split off inside it, and starts with no memory.

use cardwave_runtime::Control;

use super::refuse;
use super::wiring::{Nodes, Wiring, flood};
use crate::editing::Refused;

/// The selected control nodes.
pub(super) struct Region<'a> {
    wiring: &'a Wiring<'a>,
    pub(super) nodes: Nodes,
    pub(super) first: usize,
    /// The node outside that control goes on to.
    next: Option<usize>,
}

impl<'a> Region<'a> {
    pub(super) fn new(wiring: &'a Wiring<'a>, nodes: Nodes) -> Result<Self, Refused> {
        let is_outside = |node: &usize| !nodes.contains(node);
        let entries: Vec<_> =
            nodes.iter().filter(|&&node| wiring.before(node).any(|it| is_outside(&it))).collect();
        let exits: Nodes = nodes.iter().flat_map(|&node| wiring.after(node)).filter(is_outside).collect();
        let (&[&first], 0..=1) = (&entries[..], exits.len()) else {
            return refuse("control must enter the selection at one node, and leave it for one node at most");
        };
        let region = Self { wiring, first, next: exits.first().copied(), nodes };
        region.check_breaks()?;
        region.check_sequences()?;
        region.check_always_goes_on()?;
        Ok(region)
    }

    /// Whether the node reads its inputs at any other time than as the call would start.
    pub(super) fn reads_late(&self, node: usize) -> bool {
        node != self.first
            || self.wiring.rereads(node)
            || self.wiring.before(node).any(|it| self.nodes.contains(&it))
    }

    /// The nodes that control reaches from `starts`, as far as `next`, by the exits that `is_taken`.
    fn reach(
        &self,
        starts: impl IntoIterator<Item = usize>,
        is_taken: impl Fn(usize, usize) -> bool,
    ) -> Nodes {
        flood(starts, |node| {
            let exits = self.wiring.exits(node).into_iter().enumerate();
            let taken = exits.filter(|&(exit, _)| self.nodes.contains(&node) && is_taken(node, exit));
            taken.filter_map(|(_, target)| target).collect::<Vec<_>>()
        })
    }

    fn check_breaks(&self) -> Result<(), Refused> {
        let is_loop_body = |node, exit| self.wiring.control(node) == Control::Loops && exit == 0;
        let outside_loops = self.reach([self.first], |node, exit| !is_loop_body(node, exit));
        if outside_loops.intersection(&self.nodes).any(|&node| self.wiring.control(node) == Control::Breaks) {
            return refuse("a Break cannot leave a loop that is outside its function; select the loop too");
        }
        Ok(())
    }

    fn check_sequences(&self) -> Result<(), Refused> {
        for &sequence in
            self.nodes.iter().filter(|&&node| matches!(self.wiring.control(node), Control::Sequence { .. }))
        {
            let steps = self.wiring.downstream([sequence]);
            let is_changed = |node: &usize| self.wiring.overtakes(sequence) || !self.nodes.contains(node);
            if let Some(pause) =
                steps.into_iter().filter(is_changed).find(|&node| self.wiring.may_pause(node))
            {
                return refuse(format!(
                    "{} can pause inside the Sequence, and a call would wait for it differently; \
                     leave the Sequence out of the selection",
                    self.wiring.title(pause)
                ));
            }
        }
        Ok(())
    }

    /// Every way through the nodes must end at `next`, and come there once.
    fn check_always_goes_on(&self) -> Result<(), Refused> {
        let Some(next) = self.next else { return Ok(()) };
        let mut seen = Nodes::from([next]);
        let mut open = vec![self.first];
        while let Some(node) = open.pop() {
            if !seen.insert(node) {
                continue;
            }
            // The exits that control comes back from, and those by which it leaves for good.
            let mut nested = self.wiring.exits(node);
            let onward = match self.wiring.control(node) {
                Control::Continues => std::mem::take(&mut nested),
                Control::Loops | Control::Nests | Control::Defers => vec![nested.pop().flatten()],
                Control::Sequence { .. } => {
                    nested.retain(Option::is_some);
                    vec![nested.pop().flatten()]
                }
                // It may stop, break or return.
                _ => vec![None],
            };
            let leaves_early = self.reach(nested.into_iter().flatten(), |_, _| true).contains(&next);
            if leaves_early || onward.is_empty() || onward.contains(&None) {
                return refuse(format!(
                    "{} decides whether or when {} runs, and a call always goes on at its end; select what follows too",
                    self.wiring.title(node),
                    self.wiring.title(next),
                ));
            }
            open.extend(onward.into_iter().flatten());
        }
        Ok(())
    }

    /// A function hands its results over as it returns, and forgets them and its variables between calls.
    pub(super) fn check_memory(&self, outside: &Nodes, has_variables: bool) -> Result<(), Refused> {
        let wiring = self.wiring;
        let exported: Nodes = outside
            .iter()
            .flat_map(|&node| wiring.sources(node))
            .filter(|it| self.nodes.contains(it))
            .collect();
        let earlier = flood([self.first], |node| wiring.before(node).filter(|it| !self.nodes.contains(it)));
        if let Some(&source) = exported.first() {
            let can_be_overtaken = self.nodes.iter().any(|&node| wiring.may_pause(node))
                && earlier.iter().any(|&node| wiring.overtakes(node));
            if self.next.is_none() || can_be_overtaken {
                return refuse(format!(
                    "a result of {} is read elsewhere, perhaps before the function would have returned it",
                    wiring.title(source)
                ));
            }
        }
        if !self.may_repeat(&earlier) {
            return Ok(());
        }
        let reads_a_stale_result = |reader: usize, sources: &Nodes| {
            // A node's results are certain to be fresh only along its first exit.
            let is_skipped = |&source: &usize| {
                self.reach([self.first], |node, exit| (node, exit) != (source, 0)).contains(&reader)
            };
            sources.intersection(&self.nodes).any(is_skipped)
        };
        if has_variables
            || self.nodes.iter().any(|&node| reads_a_stale_result(node, &wiring.upstream(node)))
            || self.next.is_some_and(|next| reads_a_stale_result(next, &exported))
        {
            return refuse(
                "these nodes can run several times and keep a variable or a result from one time to the next, \
                 and a function starts afresh; select the loop round them too",
            );
        }
        Ok(())
    }

    /// Whether one run can enter the region more than once. `earlier` are the nodes that lead to it.
    fn may_repeat(&self, earlier: &Nodes) -> bool {
        let wiring = self.wiring;
        let ways_in =
            |node| wiring.before(node).filter(|it| node != self.first || !self.nodes.contains(it)).count();
        let is_in_body_of = |node: usize| {
            let body = wiring.exits(node).first().copied().flatten();
            node != self.first
                && wiring.control(node) == Control::Loops
                && wiring.downstream(body).contains(&self.first)
        };
        earlier.iter().any(|&node| ways_in(node) > 1 || is_in_body_of(node))
    }
}

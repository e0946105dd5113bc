//! Arranges boxes as a person would draw a node graph: control runs straight from left to right,
//! branches open downwards, and values sit under and before the node that reads them.

const COLUMN_GAP: f32 = 50.0;
const ROW_GAP: f32 = 22.0;
/// Between parts that no wire joins, and between branches.
const APART: f32 = 34.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub(super) size: [f32; 2],
    /// From its top to where control enters it.
    pub(super) spine: f32,
    pub(super) is_value: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) is_flow: bool,
}

/// The top left corner of each block. Links stand in the order of their ports.
pub(super) fn arrange(blocks: &[Block], links: &[Link]) -> Vec<[f32; 2]> {
    let (order, links) = without_cycles(blocks, links);
    let mut plan = Plan {
        blocks,
        outgoing: vec![Vec::new(); blocks.len()],
        incoming: vec![Vec::new(); blocks.len()],
        column: vec![0; blocks.len()],
        top: vec![None; blocks.len()],
        floors: Vec::new(),
    };
    for link in links {
        plan.outgoing[link.from].push(link);
        plan.incoming[link.to].push(link);
    }
    plan.assign_columns(&order);
    let mut corners = vec![[0.0; 2]; blocks.len()];
    let mut bottom = 0.0_f32;
    for part in plan.parts() {
        let first = part.iter().map(|&block| plan.column[block]).min().unwrap_or(0);
        for &block in part.iter() {
            plan.column[block] -= first;
        }
        let mut widths = vec![0.0_f32; part.iter().map(|&block| plan.column(block) + 1).max().unwrap_or(0)];
        for &it in part.iter() {
            widths[plan.column(it)] = widths[plan.column(it)].max(blocks[it].size[0]);
        }
        plan.floors = vec![bottom; widths.len()];
        plan.place_part(&part);
        let mut lefts = Vec::new();
        let mut left = 0.0;
        for width in &widths {
            lefts.push(left);
            left = left + width + COLUMN_GAP;
        }
        for &block in &part {
            let column = plan.column(block);
            let size = blocks[block].size;
            // A value keeps to the right of its column, next to the node that reads it.
            let slack = if blocks[block].is_value { widths[column] - size[0] } else { 0.0 };
            corners[block] = [lefts[column] + slack, plan.top[block].unwrap_or(bottom)];
        }
        bottom = part.iter().map(|&it| corners[it][1] + blocks[it].size[1] + APART).fold(bottom, f32::max);
    }
    corners
}

/// An order in which every kept link points forwards. Control decides first, so it is data that goes back.
fn without_cycles(blocks: &[Block], links: &[Link]) -> (Vec<usize>, Vec<Link>) {
    let mut next = vec![Vec::new(); blocks.len()];
    let mut entered = vec![false; blocks.len()];
    for is_flow in [true, false] {
        for link in links.iter().filter(|link| link.is_flow == is_flow) {
            next[link.from].push(link.to);
            entered[link.to] |= is_flow;
        }
    }
    let mut roots: Vec<_> = (0..blocks.len()).collect();
    roots.sort_by_key(|&block| (blocks[block].is_value, entered[block]));
    let mut seen = vec![false; blocks.len()];
    let mut order = Vec::new();
    for root in roots {
        if seen[root] {
            continue;
        }
        seen[root] = true;
        let mut stack = vec![(root, next[root].iter())];
        while let Some((block, rest)) = stack.last_mut() {
            match rest.next() {
                Some(&to) if !seen[to] => {
                    seen[to] = true;
                    stack.push((to, next[to].iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
    }
    // In the reverse of the order in which the search left them, only links that close a cycle point back.
    order.reverse();
    let mut rank = vec![0; blocks.len()];
    for (place, &block) in order.iter().enumerate() {
        rank[block] = place;
    }
    (order, links.iter().copied().filter(|link| rank[link.from] < rank[link.to]).collect())
}

struct Plan<'a> {
    blocks: &'a [Block],
    outgoing: Vec<Vec<Link>>,
    incoming: Vec<Vec<Link>>,
    column: Vec<i64>,
    top: Vec<Option<f32>>,
    /// The first free height in each column of the part being placed.
    floors: Vec<f32>,
}

impl Plan<'_> {
    fn column(&self, block: usize) -> usize {
        self.column[block] as usize
    }

    /// Control goes as far left as it can, and values as far right.
    fn assign_columns(&mut self, order: &[usize]) {
        let mut earliest: Vec<Option<i64>> = vec![None; order.len()];
        for &block in order {
            let after = self.incoming[block].iter().filter_map(|link| Some(earliest[link.from]? + 1)).max();
            earliest[block] = if self.blocks[block].is_value { after } else { after.or(Some(0)) };
        }
        for &block in order.iter().rev() {
            let before = self.outgoing[block].iter().map(|link| self.column[link.to] - 1).min();
            self.column[block] = match before {
                Some(column) if self.blocks[block].is_value => column,
                _ => earliest[block].unwrap_or(0),
            };
        }
    }

    /// The groups of blocks that links join, in order of their first.
    fn parts(&self) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.blocks.len()];
        let flood = |root: usize| {
            let mut part = Vec::new();
            let mut open = vec![root];
            while let Some(block) = open.pop() {
                if !seen[block] {
                    seen[block] = true;
                    part.push(block);
                    open.extend(
                        self.outgoing[block]
                            .iter()
                            .chain(&self.incoming[block])
                            .flat_map(|it| [it.from, it.to]),
                    );
                }
            }
            part.sort_unstable();
            part
        };
        (0..self.blocks.len()).map(flood).filter(|part| !part.is_empty()).collect()
    }

    fn place_part(&mut self, part: &[usize]) {
        let mut roots = part.to_vec();
        // Where control starts comes first, then the rest of control, then values from right to left.
        roots.sort_by_key(|&block| {
            if self.blocks[block].is_value {
                (2, -self.column[block])
            } else if self.incoming[block].iter().any(|link| link.is_flow) {
                (1, 0)
            } else {
                (0, 0)
            }
        });
        for root in roots {
            let mut open = vec![(root, f32::MIN)];
            while let Some((first, least)) = open.pop() {
                if self.top[first].is_none() {
                    let (chain, spine) = self.place_chain(first, least);
                    for &block in chain.iter() {
                        self.place_values(block);
                    }
                    let branches = chain.iter().flat_map(|&block| self.outgoing[block].iter().rev());
                    open.extend(branches.filter(|link| link.is_flow).map(|link| (link.to, spine)));
                }
            }
        }
    }

    /// Puts a block and its first successors on one line, and returns them and that line.
    fn place_chain(&mut self, first: usize, least: f32) -> (Vec<usize>, f32) {
        let next = |&block: &usize| {
            self.outgoing[block]
                .iter()
                .find(|link| link.is_flow && self.top[link.to].is_none())
                .map(|link| link.to)
        };
        let chain: Vec<_> = std::iter::successors(Some(first), next).collect();
        let span = self.column(first)..=self.column(chain[chain.len() - 1]);
        let gap = if least == f32::MIN { 0.0 } else { APART - ROW_GAP };
        let clear =
            chain.iter().map(|&block| self.floors[self.column(block)] + self.blocks[block].spine + gap);
        let spine = clear.chain(self.floors[span.clone()].iter().copied()).fold(least, f32::max);
        // Columns that the chain only passes through keep room for its wire.
        for floor in self.floors[span].iter_mut() {
            *floor = spine + 2.0 * ROW_GAP;
        }
        for &block in chain.iter() {
            self.put(block, spine - self.blocks[block].spine);
        }
        (chain, spine)
    }

    fn place_values(&mut self, reader: usize) {
        let mut open = vec![(reader, 0.0)];
        while let Some((block, least)) = open.pop() {
            if block != reader {
                if self.top[block].is_some() {
                    continue;
                }
                self.put(block, self.floors[self.column(block)].max(least));
            }
            let top = self.top[block].unwrap_or(least);
            let values = self.incoming[block].iter().rev().filter(|link| self.blocks[link.from].is_value);
            open.extend(values.map(|link| (link.from, top)));
        }
    }

    fn put(&mut self, block: usize, top: f32) {
        let column = self.column(block);
        self.top[block] = Some(top);
        self.floors[column] = top + self.blocks[block].size[1] + ROW_GAP;
    }
}

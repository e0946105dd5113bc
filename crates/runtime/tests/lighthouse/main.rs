//! The runtime under a world that has no cards in it: a row of lamps.

mod declarations;
mod flow;
mod formulas;
mod inlining;
mod ports;
mod random_graphs;
mod world;

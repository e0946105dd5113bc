use cardwave_runtime::format::Writer;

definition! {
    /// Several battles, and what happens between them. Its triggers and modifiers hold in all of them.
    Campaign {}
    graph
}

impl Campaign {
    pub(super) fn write_own_fields(&self, _: &mut Writer) {}
}

use cardwave_runtime::Declarations;
use cardwave_runtime::format::Writer;

definition! {
    /// The nodes, events and kinds of entity of a game that has its own world. The game writes this file.
    Catalogue {
        declares: Declarations = Declarations::default(),
    }
    #[serde(default)]
    graph
}

impl Catalogue {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        self.declares.write(out);
    }
}

use cardwave_runtime::Signature;
use cardwave_runtime::format::{Writer, unique_map};
use cardwave_runtime::graph::Variables;

definition! {
    /// A graph that other graphs call.
    Function {
        /// A pure function only computes values, and its call is a value node.
        #[serde(default)]
        pure: bool = false,
        #[serde(default, deserialize_with = "unique_map")]
        inputs: Variables = Variables::new(),
        #[serde(default, deserialize_with = "unique_map")]
        outputs: Variables = Variables::new(),
    }
    graph
}

impl Function {
    pub(super) fn write_own_fields(&self, out: &mut Writer) {
        out.optional("pure", &self.pure);
        out.map("inputs", &self.inputs, ToString::to_string);
        out.map("outputs", &self.outputs, ToString::to_string);
    }

    pub(crate) fn signature(&self) -> Signature {
        let mut signature = Signature::default();
        signature.title.clone_from(if self.name.is_empty() { &self.id } else { &self.name });
        signature.inputs = self.inputs.clone();
        signature.outputs = self.outputs.clone();
        signature.pure = self.pure;
        signature
    }
}

//! The nodes that a graph may be given, and finding one by a word or by the wire that it must take.

use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::graph::Node;
use cardwave_runtime::{Category, Graph, NodeDecl, Port, Type};

/// A kind of node, or one that is already set to a function, a variable or one of the card's numbers.
#[derive(Clone, Debug)]
pub struct Offer {
    pub title: String,
    pub category: Category,
    pub decl: std::sync::Arc<NodeDecl>,
    pub node: Node,
    ports: Vec<Port>,
}

/// In the palette's order.
pub fn offers(checker: &Checker, definition: &Definition) -> Vec<Offer> {
    let is_allowed = |decl: &&NodeDecl| {
        decl.only_in.is_empty() || decl.only_in.iter().any(|it| it == definition.kind().as_str())
    };
    let offer = |decl: &NodeDecl, title: String, node| Offer {
        title,
        category: decl.category,
        decl: decl.clone().into(),
        node,
        ports: Vec::new(),
    };
    let is_of_the_game =
        matches!(definition, Definition::Card(_) | Definition::Status(_) | Definition::Function(_));
    let mut all = Vec::new();
    for decl in checker
        .catalog()
        .decls()
        .filter(is_allowed)
        .filter(|decl| !is_of_the_game || !checker.is_sandbox_only(&decl.id))
    {
        all.push(offer(decl, decl.title.to_string(), Node::new(&decl.id)));
        let Some(preset) = &decl.meaning.preset else { continue };
        let setting = decl.ports.iter().find(|port| port.name == preset.setting);
        let Some(Type::Name(kind)) = setting.map(|port| &port.ty) else { continue };
        for name in checker.names(definition, kind) {
            let node = Node::new(&decl.id).with(&preset.setting, name.as_str());
            all.push(offer(decl, format!("{} {name}", preset.verb), node));
        }
    }
    let mut trial = definition.with_graph(Graph::default());
    trial.graph_mut().variables.clone_from(&definition.graph().variables);
    trial.graph_mut().nodes =
        all.iter().enumerate().map(|(id, offer)| (format!("n{id}"), offer.node.clone())).collect();
    let checked = checker.check_graph(&trial);
    for (index, offer) in all.iter_mut().enumerate() {
        offer.ports = checked.shape(index).map(|shape| shape.ports.clone()).unwrap_or_default();
    }
    all.sort_by_key(|offer| offer.category);
    all
}

impl Offer {
    /// Whether a wire from this pin of another node could end on it.
    pub fn fits(&self, far: &Port) -> bool {
        let follows_its_wires = |port: &Port| {
            let declared = self.decl.ports.iter().find(|declared| declared.name == port.name);
            declared.is_some_and(|it| *it.ty.item() == Type::Any)
                && far.ty != Type::Flow
                && it_could(port, far)
        };
        self.ports.iter().filter(|port| !port.hidden).any(|port| match far.role.is_output() {
            true => port.accepts(&far.ty),
            false => port.role.is_output() && (far.accepts(&port.ty) || follows_its_wires(port)),
        })
    }

    /// How well it answers a search. Lower is better.
    pub fn rank(&self, search: &str) -> Option<u32> {
        let by_synonym =
            self.decl.synonyms.iter().filter_map(|word| likeness(search, word)).filter(|&it| it <= 20);
        let by_help = self.decl.help.to_lowercase().contains(&search.trim().to_lowercase()).then_some(50);
        let is_preset = !self.node.set.is_empty();
        let others = by_synonym.map(|rank| rank + 5).chain(by_help).filter(|_| !is_preset);
        likeness(search, &self.title).into_iter().chain(others).min()
    }
}

/// A node that hands back one of its items can be made to give a unit or a card, though it starts with numbers.
fn it_could(output: &Port, input: &Port) -> bool {
    matches!(output.ty.item(), Type::Entity(_))
        && matches!(input.ty.item(), Type::Entity(_))
        && (input.ty.is_list() || !output.ty.is_list())
}

/// How nearly `text` is what someone who typed `search` means. Lower is nearer.
pub fn likeness(search: &str, text: &str) -> Option<u32> {
    let plain = |text: &str| text.trim().to_lowercase().replace('_', " ");
    let search = plain(search);
    let text = plain(text);
    let begins_a_word = |part: &str| text.split(' ').any(|word| word.starts_with(part));
    let mut letters = text.chars();
    Some(match () {
        () if search.is_empty() || text == search => 0,
        () if text.starts_with(&search) => 10,
        () if search.split_whitespace().all(begins_a_word) => 20,
        () if text.contains(&search) => 30,
        () if search.chars().all(|wanted| letters.any(|letter| letter == wanted)) => 40,
        () if strsim::normalized_damerau_levenshtein(&search, &text) >= 0.7 => 45,
        () => return None,
    })
}

#[cfg(test)]
mod tests {
    use cardwave_battle::DefinitionKind;
    use cardwave_battle::authoring::Project;

    use super::*;

    #[test]
    fn synonyms_initials_and_slips_find_their_node() {
        let card = Definition::new(DefinitionKind::Card, "new");
        let all = offers(&Checker::new(&Project::new(""), &[&card]), &card);
        for (search, wanted) in [
            ("if", "Branch"),
            ("LOOP", "Loop"),
            ("dmg", "Damage"),
            ("swtich", "Switch"),
            ("gain bl", "Gain Block"),
        ] {
            let ranked =
                all.iter().filter_map(|offer| Some((offer.rank(search)?, offer.title.len(), &offer.title)));
            assert_eq!(ranked.min().unwrap().2, wanted);
        }
    }
}

//! The nodes that a graph may be given, and finding one by a word or by the wire that it must take.

use cardwave_battle::authoring::{Checker, Definition};
use cardwave_runtime::graph::Node;
use cardwave_runtime::{Category, Graph, NodeDecl, NodeRole, Port, Type};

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
        let by_phrase = phrase_rank(search, &self.decl).filter(|_| !is_preset);
        likeness(search, &self.title).into_iter().chain(others).chain(by_phrase).min()
    }
}

/// For a search as a card's text would put it, such as "whenever you gain block".
fn phrase_rank(search: &str, decl: &NodeDecl) -> Option<u32> {
    const FILLERS: [&str; 16] = [
        "a", "an", "the", "you", "your", "i", "my", "is", "are", "it", "this", "to", "of", "at", "get",
        "gets",
    ];
    const OPENERS: [&str; 5] = ["whenever", "when", "after", "on", "once"];
    let stems = |text: &str| {
        let lower = text.to_lowercase();
        let words = lower.split(|letter: char| !letter.is_alphanumeric());
        Vec::from_iter(words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(stem))
    };
    let mut wanted = stems(search);
    let wants_a_trigger = wanted.first().is_some_and(|first| OPENERS.iter().any(|it| stem(it) == *first));
    if wants_a_trigger {
        wanted.remove(0);
    }
    if wanted.is_empty() || (wants_a_trigger && decl.role != NodeRole::Entry) {
        return None;
    }
    let title = stems(&decl.title);
    let names = [title.clone(), stems(&decl.synonyms.join(" "))].concat();
    let help = stems(&decl.help);
    let unnamed = Vec::from_iter(wanted.iter().filter(|word| !names.contains(word)));
    let is_a_subject = |word: &str| ["card", "enemy", "unit", "ally"].contains(&word);
    let is_found =
        unnamed.len() < wanted.len() && unnamed.iter().all(|word| help.contains(word) || is_a_subject(word));
    let unasked = title.iter().filter(|word| *word != "on" && !wanted.contains(word)).count();
    is_found.then_some(31 + (unnamed.len() + 2 * unasked).min(8) as u32)
}

/// "Gains", "gained" and "gain" have one.
fn stem(word: &str) -> String {
    let word = match word {
        "drawn" | "drew" => "draw",
        "lost" => "lose",
        "dealt" => "deal",
        "dies" | "died" | "death" => "die",
        _ => word,
    };
    let cut = ["ing", "ed", "es", "s", "e"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() > 2));
    cut.unwrap_or(word).to_owned()
}

/// A node that fits a search well, but that this kind of definition cannot have.
pub fn offered_elsewhere<'a>(
    checker: &'a Checker,
    definition: &Definition,
    search: &str,
) -> Option<&'a NodeDecl> {
    let is_barred = |decl: &&NodeDecl| {
        !decl.only_in.is_empty() && decl.only_in.iter().all(|it| it != definition.kind().as_str())
    };
    let fits = |decl: &&NodeDecl| {
        search.trim().len() > 3 && likeness(search, &decl.title).is_some_and(|rank| rank <= 20)
    };
    checker.catalog().decls().filter(is_barred).find(fits)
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
            ("whenever you gain block", "On Block Gained"),
            ("when a card is played", "On Card Played"),
            ("whenever you draw a card", "On Drawn"),
            ("when an enemy dies", "On Died"),
            ("after you lose HP", "On HP Lost"),
            ("draw cards", "Draw"),
        ] {
            let ranked =
                all.iter().filter_map(|offer| Some((offer.rank(search)?, offer.title.len(), &offer.title)));
            assert_eq!(ranked.min().unwrap().2, wanted);
        }
    }
}

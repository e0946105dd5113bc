//! Follows the control wires, and joins the clauses that the nodes give.

use cardwave_runtime::graph::{FLOW_OUT, Literal};
use cardwave_runtime::{Category, Control, PortRole};

use super::english::{self, GAP};
use super::slots::{Filled, plain};
use super::{Frame, Scope, Site, Writer};

/// Stands between clauses that have yet to be joined.
const BREAK: char = '\u{b}';

impl Writer<'_> {
    /// A trigger with all that it runs, or a modifier.
    pub(super) fn listener(&self, site: Site<'_>) -> Option<String> {
        let proviso = self.say(site, "proviso", |_| true);
        let is_whole = |filled: &Filled<'_>| {
            let mut used = filled.used.clone();
            used.extend(proviso.iter().flat_map(|proviso| proviso.used.clone()));
            self.accounts_for_inputs(site, &used, filled.phrase.ignores_the_rest)
        };
        let opening = self
            .say(site, "", is_whole)
            .map(|it| it.words)
            .or_else(|| self.is_rough.then(|| GAP.to_owned()))?;
        let opening = opening + proviso.as_ref().map_or("", |it| &it.words);
        let opening = opening.trim_start_matches([',', ' ']);
        let Some((_, first)) = site.exits().next() else { return Some(opening.to_owned()) };
        let effect = self.clauses(site.frame, first, site.scope)?.join(". ");
        Some(if opening.is_empty() || effect.is_empty() { effect } else { format!("{opening}, {effect}") })
    }

    /// One line of control, from a node on.
    fn clauses(&self, frame: &Frame<'_>, first: &str, scope: Scope<'_>) -> Option<Vec<String>> {
        let mut clauses = Vec::new();
        let mut next = Some(first);
        while let Some(id) = next.filter(|&id| Some(id) != scope.join) {
            let site = self.site(frame, id, scope)?;
            if site.decl.meaning.control == Control::Returns {
                // Leaving early would skip what the text goes on to say.
                let is_last =
                    scope.join.is_none() && frame.call.is_some_and(|call| call.scope.loops == scope.loops);
                return (is_last || self.is_rough).then(|| english::merged(clauses));
            }
            let (words, after) = self.step(site)?;
            clauses.extend(words.split(BREAK).filter(|it| !it.is_empty()).map(str::to_owned));
            next = after;
        }
        Some(english::merged(clauses))
    }

    /// A node's words, and the node that comes after those.
    fn step<'s>(&'s self, site: Site<'s>) -> Option<(String, Option<&'s str>)> {
        let loops = site.scope.loops + u8::from(site.decl.meaning.control == Control::Loops);
        self.loops_at.borrow_mut().insert(site.key(), loops);
        if site.decl.meaning.calls.is_some() {
            return Some((self.call(site)?, site.exits().next().map(|(_, to)| to)));
        }
        let join = self.join_of(site);
        let inner = Site { scope: Scope { join: join.or(site.scope.join), ..site.scope }, ..site };
        let last_exit =
            site.decl.ports.iter().rfind(|port| port.role == PortRole::FlowOut).map(|port| &*port.name);
        let onward = |filled: &Filled<'_>| {
            site.exits().find(|&(exit, _)| {
                (exit == FLOW_OUT || Some(exit) == last_exit) && !filled.phrase.speaks_of(exit)
            })
        };
        let is_whole = |filled: &Filled<'_>| {
            let is_followed = |(exit, to): (&str, &str)| {
                let family = format!("{}*", exit.trim_end_matches(|letter: char| letter.is_ascii_digit()));
                let is_used = filled.used.iter().any(|used| used == exit || *used == family);
                is_used || Some(to) == inner.scope.join || onward(filled).is_some_and(|it| it.0 == exit)
            };
            site.exits().all(is_followed)
                && self.accounts_for_inputs(site, &filled.used, filled.phrase.ignores_the_rest)
        };
        let Some(filled) = self
            .say(inner, "", is_whole)
            .filter(|filled| is_whole(filled) || site.exits().all(|it| it.0 == FLOW_OUT))
        else {
            return self.is_rough.then(|| self.wordless(site))?;
        };
        if filled.phrase.picks_from.is_some_and(|input| site.is_given(input) || filled.words.is_empty()) {
            self.pickers.borrow_mut().insert(site.key());
        }
        if site.decl.category == Category::Actions {
            self.latest_actions.borrow_mut().insert(site.node.kind.clone(), site.key());
        }
        let after = onward(&filled).map(|(_, to)| to).or(join);
        Some((filled.words, after))
    }

    /// In a rough draft: a gap, and then all that the node leads to.
    fn wordless(&self, site: Site<'_>) -> Option<(String, Option<&'static str>)> {
        let only_steers =
            matches!(site.decl.category, Category::Flow | Category::Random | Category::Variables);
        if !only_steers && site.exits().all(|(exit, _)| exit == FLOW_OUT) {
            self.is_partial.set(true);
        }
        let mut words = GAP.to_owned();
        for (exit, to) in site.exits() {
            let opening = if exit == FLOW_OUT { String::new() } else { format!("{GAP} ") };
            for clause in self.clauses(site.frame, to, site.scope)? {
                words += &format!("{BREAK}{opening}{clause}");
            }
        }
        Some((words, None))
    }

    fn call(&self, site: Site<'_>) -> Option<String> {
        let frame = Frame { definition: self.callee(site)?, call: Some(site) };
        let scope = Scope { join: None, ..site.scope };
        let mut sites = frame.definition.graph().nodes.keys().filter_map(|id| self.site(&frame, id, scope));
        let start = sites.find(|it| it.decl.meaning.starts_function)?;
        let Some((_, first)) = start.exits().next() else { return Some(String::new()) };
        Some(self.clauses(&frame, first, start.scope)?.join(&BREAK.to_string()))
    }

    /// How many ways a node can go, of which it takes one.
    fn ways(&self, site: Site<'_>) -> usize {
        let declared = site.decl.ports.iter().filter(|port| port.role == PortRole::FlowOut).count();
        let listed = site.decl.meaning.exit_list.as_ref().and_then(|list| self.literal(site, &list.setting));
        let numbered = self.literal(site, "outputs").and_then(Literal::as_int).map(|count| count as usize);
        declared + listed.map(|list| list.items().len()).or(numbered).unwrap_or(0)
    }

    /// The first node that a node reaches whichever way it goes.
    fn join_of<'s>(&'s self, site: Site<'s>) -> Option<&'s str> {
        let lines = Vec::from_iter(site.exits().map(|(_, to)| to));
        if lines.len() < self.ways(site).max(2) || site.decl.meaning.control != Control::Continues {
            return None;
        }
        let onward = |id: &&'s str| {
            let site = self.site(site.frame, id, site.scope)?;
            let goes_on = site.decl.meaning.control == Control::Continues && self.ways(site) == 1;
            site.exits().next().filter(|_| goes_on).map(|(_, to)| to)
        };
        let lines = Vec::from_iter(
            lines.into_iter().map(|first| Vec::from_iter(std::iter::successors(Some(first), onward))),
        );
        lines[0].iter().copied().find(|id| lines.iter().all(|line| line.contains(id)))
    }

    /// All that an exit runs. `{way*}` stands for `way1`, `way2` and so on.
    pub(super) fn exit(&self, site: Site<'_>, exit: &str, format: &str) -> Option<String> {
        let loops = site.scope.loops + u8::from(site.decl.meaning.control == Control::Loops);
        let follow = |to| self.clauses(site.frame, to, Scope { loops, ..site.scope });
        let Some(prefix) = exit.strip_suffix('*') else {
            let clauses =
                site.exits().find(|it| it.0 == exit).map_or(Some(Vec::new()), |(_, to)| follow(to))?;
            // A clause that does not name the loop's item would read as if it ran once.
            let names_the_item = |clause: &String| english::Mention::is_made(&site.key(), clause);
            if format == "each" && !self.is_rough && !clauses.iter().all(names_the_item) {
                return None;
            }
            return self.joined(&clauses, format);
        };
        let numbered = |(exit, to): (&str, _)| Some((exit.strip_prefix(prefix)?.parse::<usize>().ok()?, to));
        let mut exits = Vec::from_iter(site.exits().filter_map(numbered));
        exits.sort();
        let ways = exits.iter().map(|(_, to)| follow(to)).collect::<Option<Vec<_>>>()?;
        if format == "then" {
            return self.joined(&english::merged(ways.concat()), format);
        }
        let ways = ways.iter().map(|clauses| self.joined(clauses, "")).collect::<Option<Vec<_>>>()?;
        if format == "cases" {
            let cases = self.literal(site, &site.decl.meaning.exit_list.as_ref()?.setting)?.items();
            let case = |((number, _), words): (&(usize, _), _)| {
                Some(format!("at {}, {words}", plain(cases.get(number.checked_sub(1)?)?)))
            };
            let is_complete = ways.len() == cases.len() || self.is_rough;
            return exits
                .iter()
                .zip(ways)
                .map(case)
                .collect::<Option<Vec<_>>>()
                .filter(|_| is_complete)
                .map(|it| it.join(". "));
        }
        let fixed_exits = site.decl.ports.iter().filter(|port| port.role == PortRole::FlowOut).count();
        let (last, most) =
            ways.split_last().filter(|_| ways.len() + fixed_exits == self.ways(site) || self.is_rough)?;
        Some(format!("{}, or {last}", most.join(", ")))
    }

    fn joined(&self, clauses: &[String], format: &str) -> Option<String> {
        match format {
            "then" => Some(clauses.join(&BREAK.to_string())),
            _ if clauses.is_empty() => None,
            "sentences" => Some(clauses.join(". ")),
            "one" => english::as_one(clauses).filter(|clause| english::is_simple(clause)),
            _ => english::as_one(clauses).or_else(|| self.is_rough.then(|| clauses.join(". "))),
        }
    }
}

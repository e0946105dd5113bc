//! The one place where anything changes.

use cardwave_battle::authoring::{Deck, Definition};
use cardwave_workbench::editing::{DocId, GraphEdit, Refused};

use super::App;
use crate::action::Action;
use crate::canvas::Canvas;
use crate::dialogs::DeckTarget;
use crate::model::Subject;
use crate::widgets::counted;

impl App {
    pub(super) fn apply_pending(&mut self) {
        while !self.pending.0.is_empty() {
            self.ctx.request_repaint();
            for action in std::mem::take(&mut self.pending.0) {
                self.apply(action).unwrap_or_else(|refused| self.pending.fail(refused));
            }
        }
    }

    fn apply(&mut self, action: Action) -> Result<(), Refused> {
        let workspace = &mut self.model.workspace;
        match action {
            Action::Run(command) => self.run(command),
            Action::Graph { document, gesture, edit } => {
                let is_laid_out = edit == GraphEdit::LayOut;
                let added = workspace.edit_graph(document, gesture, edit)?;
                self.select(document, added);
                self.canvas(Subject::Document(document)).filter(|_| is_laid_out).map(Canvas::fit_all);
            }
            Action::Paste { document, text, at } => {
                let added = cardwave_workbench::import::paste(workspace, document, &text, at)?;
                self.select(document, added);
            }
            Action::Replace { document, gesture, body } => match body.definition() {
                Some(definition) => {
                    workspace.set_definition("Edit", gesture, document, (**definition).clone())
                }
                None => workspace.replace("Edit", gesture, document, body),
            },
            Action::Create(definition) => {
                let id = workspace.create(*definition)?;
                self.bring_up(Subject::Document(id));
            }
            Action::ReplaceAll(label, bodies) => workspace.replace_all(label, bodies),
            Action::ReplaceFound(query, new) => {
                let count =
                    workspace.replace_found(&query, &new).map_err(|error| Refused(error.to_string()))?;
                self.pending.tell(format!("{} changed", counted(count, "definition")));
            }
            Action::SetDeck(target, deck) => self.set_deck(target, deck),
            Action::MoveTo { document, folder } => workspace.move_to(document, &folder)?,
            Action::CompareWith(baseline) => self.model.baseline = baseline,
            Action::Raise(panel) => self.dock.raise(panel),
            Action::Duplicate(document) => {
                let id = workspace.duplicate(document)?;
                self.bring_up(Subject::Document(id));
            }
            Action::Delete(document) => workspace.delete(document),
            Action::Rename { document, id, name } => workspace.rename(document, &id, &name)?,
            Action::Collapse { document, nodes, name } => {
                let call = workspace.collapse(document, &nodes, &name)?;
                self.select(document, vec![call]);
            }
            Action::Resolve { document, keep_mine } => workspace.resolve(document, keep_mine),
            Action::Show(subject, node) => {
                self.bring_up(subject);
                if let Some((canvas, node)) = self.canvas(subject).zip(node) {
                    canvas.reveal(node, true);
                }
            }
            Action::ShowNode(name) => {
                let is_lit = self.model.sandbox.highlight.as_ref().is_some_and(|it| it.node == name);
                if let Some(subject) = self.model.subject_of(&name) {
                    self.bring_up(subject);
                    if let Some(canvas) = self.canvas(subject) {
                        canvas.reveal(name.node.clone(), !is_lit);
                    }
                }
            }
            Action::ShowGraph(name) => {
                // It would take the keys from a field that is being typed in.
                if let Some(subject) = self.model.subject_of(&name).filter(|_| !self.ctx.text_edit_focused())
                {
                    self.bring_up(subject);
                }
            }
            Action::Attach(game) => {
                self.model.sandbox.attach(&self.ctx, game, &mut self.pending);
                self.dock.raise(crate::model::PanelKind::Sandbox);
            }
            Action::AskPath(purpose) => self.ask_path(purpose),
            Action::Ask(dialog) => self.dialogs.push(dialog),
            Action::Leave(leaving) => self.ask_before(leaving),
            Action::LeaveAnyway { then, save: false } => self.leave(then),
            Action::LeaveAnyway { then, save: true } => self.save(Some(then), false),
            Action::SaveDroppingComments => self.save(self.after_save.clone(), true),
            Action::PassOverRecovery => self.autosave.pass_over(),
            Action::Recover(is_wanted) => {
                self.autosave.answer(is_wanted, workspace).unwrap_or_else(|error| self.pending.fail(error))
            }
            Action::File(purpose, path) => {
                self.use_file(purpose, &path).unwrap_or_else(|error| self.pending.fail(format!("{error:#}")))
            }
            Action::ReplaceTranslation(file) => self
                .add_translation(&file, true)
                .unwrap_or_else(|error| self.pending.fail(format!("{error:#}"))),
            Action::CopyLink(site) => self
                .copy_link(site)
                .unwrap_or_else(|error| self.pending.fail(format!("no link was made: {error}"))),
            Action::AskPage(request) => self.ask_page(request),
            Action::DeleteProject(folder) => {
                self.delete_project(&folder).unwrap_or_else(|error| self.pending.fail(error))
            }
            Action::Import(file, options) => self.import(&file, &options),
            Action::ImportSheet(plan) => plan.apply(workspace),
            Action::Translate { language, sheet } => self.translate(language, sheet),
            Action::ShowIn(language) => self.model.language = language,
            Action::Sandbox(order) => self.model.sandbox.obey(order, &mut self.pending),
            Action::Adopt(history) => {
                self.model.sandbox.adopt(*history);
                self.dock.raise(crate::model::PanelKind::Sandbox);
            }
            Action::SaveAsTest { stem } => self.save_as_test(&stem),
            Action::Debug(scenario) => self.debug(scenario),
            Action::Notify(notice) => self.notices.add(notice, self.ctx.input(|input| input.time)),
        }
        Ok(())
    }

    fn set_deck(&mut self, target: DeckTarget, deck: Deck) {
        let (DeckTarget::Own(document) | DeckTarget::Enemy(document)) = target else {
            return self.panels.lab.set_deck(target, &deck);
        };
        let Some(mut definition) = self.model.workspace.definition(document).map(|it| Definition::clone(it))
        else {
            return;
        };
        match (&mut definition, target) {
            (Definition::Encounter(encounter), DeckTarget::Enemy(_)) => encounter.enemy_deck = deck,
            (Definition::Encounter(encounter), _) => encounter.deck = deck,
            (Definition::Unit(unit), _) => unit.deck = deck,
            _ => {}
        }
        self.model.workspace.set_definition("Build Deck", None, document, definition);
    }

    /// Opens a tab, or puts it in front.
    pub(super) fn bring_up(&mut self, subject: Subject) {
        self.dock.open(subject);
        self.model.focus = Some(subject);
        if let Some(canvas) = self.canvas(subject) {
            canvas.has_keys = true;
        }
    }

    fn canvas(&mut self, subject: Subject) -> Option<&mut Canvas> {
        let analysis = self.model.analysis(subject)?;
        Some(self.panels.canvases.entry(subject).or_insert_with(|| Canvas::new(subject, analysis)))
    }

    fn select(&mut self, document: DocId, nodes: Vec<String>) {
        if let Some(canvas) =
            self.panels.canvases.get_mut(&Subject::Document(document)).filter(|_| !nodes.is_empty())
        {
            canvas.selection = nodes.into_iter().collect();
        }
    }
}

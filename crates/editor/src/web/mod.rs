//! The editor as the page's script sees it. That script is in this crate's `web` folder.

mod fonts;
mod shell;
mod tasks;
mod widgets;

use std::path::Path;
use std::sync::Arc;

use cardwave_workbench::platform::{MemoryStore, OneThread, Platform};
use wasm_bindgen::prelude::*;

use crate::app::{App, Launch};
use crate::command::Command;
use crate::platform::page::{self, News, Page, Request};

#[wasm_bindgen]
pub struct Editor {
    store: Arc<MemoryStore>,
    page: Page,
    runner: eframe::WebRunner,
    ctx: std::rc::Rc<std::cell::OnceCell<egui::Context>>,
}

#[wasm_bindgen]
impl Editor {
    #[wasm_bindgen(constructor)]
    pub fn new(address: String, has_folders: bool, is_after_bad_start: bool) -> Self {
        let runner = eframe::WebRunner::new();
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            shell::crashed(&panic.to_string());
            report(panic);
        }));
        Self {
            store: Arc::default(),
            page: Page { address, has_folders, is_after_bad_start, ..Page::default() },
            runner,
            ctx: Default::default(),
        }
    }

    /// Gives it a file that the page has already, or with no bytes takes one away.
    pub fn put(&self, path: &str, bytes: Option<Vec<u8>>) -> Result<(), JsError> {
        Ok(self.store.follow_copy(Path::new(path), bytes.as_deref())?)
    }

    pub fn tell(
        &self,
        #[wasm_bindgen(unchecked_param_type = "NewsKind")] kind: &str,
        text: String,
    ) -> Result<(), JsError> {
        let news = match kind {
            "picked" => News::Picked(text.into()),
            "dropped" => News::Dropped(text.into()),
            "folder" => News::Folder(text.into()),
            "player" => News::Player(text.into()),
            "font" => News::Font(text.into()),
            "link" => News::Link(text),
            "storage" => News::Storage(Some(text).filter(|fault| !fault.is_empty())),
            "notice" => News::Notice(text),
            "failure" => News::Failure(text),
            _ => return Err(JsError::new("there is no such kind of news")),
        };
        self.page.news.borrow_mut().push_back(news);
        if let Some(ctx) = self.ctx.get() {
            ctx.request_repaint();
        }
        Ok(())
    }

    pub fn start(&self, canvas: web_sys::HtmlCanvasElement, link: Option<String>) -> js_sys::Promise {
        let platform = Platform { store: self.store.clone(), tasks: Arc::new(tasks::PageTasks::default()) };
        let launch = Launch {
            link,
            page: Some(self.page.clone()),
            recovery_folder: Some(page::RECOVERY.into()),
            welcomes: true,
            ..Launch::plain(platform)
        };
        let store = self.store.clone();
        let page = self.page.clone();
        let ctx = self.ctx.clone();
        let create: eframe::AppCreator<'static> = Box::new(move |creation| {
            ctx.get_or_init(|| creation.egui_ctx.clone());
            creation.egui_ctx.add_plugin(fonts::FontFetcher::default());
            let app = App::new(&creation.egui_ctx, creation.storage, launch);
            Ok(Box::new(InPage { app, store, page, title: String::new() }))
        });
        let runner = self.runner.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            runner.start(canvas, eframe::WebOptions::default(), create).await.map(|()| JsValue::UNDEFINED)
        })
    }

    /// Whether a key is one of the editor's shortcuts, which the browser should then leave alone.
    #[wasm_bindgen(js_name = hasShortcut)]
    pub fn has_shortcut(key: &str, command: bool, alt: bool, shift: bool) -> bool {
        let is_it = |keys: egui::KeyboardShortcut| {
            let held = keys.modifiers;
            Some(keys.logical_key) == egui::Key::from_name(key)
                && (held.command, held.alt, held.shift) == (command, alt, shift)
        };
        // Plain keys are typed in fields, and the clipboard's must reach the browser.
        let is_plain = !command && !alt && key.chars().count() == 1;
        let ours = Command::all()
            .filter(|it| !matches!(it, Command::Cut | Command::Copy | Command::Paste | Command::Delete));
        !is_plain && ours.filter_map(Command::shortcut).any(is_it)
    }

    /// For tests: the name, value and box of each widget in the last frame. The first call only starts the listing.
    #[wasm_bindgen(unchecked_return_type = "[string, string, number, number, number, number][]")]
    pub fn widgets(&self) -> js_sys::Array {
        self.ctx.get().map(widgets::list).unwrap_or_default()
    }
}

#[wasm_bindgen(typescript_custom_section)]
const NEWS_KINDS: &str = r#"export type NewsKind =
    "picked" | "dropped" | "folder" | "player" | "font" | "link" | "storage" | "notice" | "failure";"#;

/// In a worker: answers one of the lab's inquiries, and calls `say` with each answer.
#[wasm_bindgen]
pub fn serve(
    message: &[u8],
    #[wasm_bindgen(unchecked_param_type = "(answer: Uint8Array) => void")] say: &js_sys::Function,
) {
    cardwave_workbench::inquiry::serve(message, &OneThread::default(), |answer| {
        // It only posts a message, and nobody would hear that it could not.
        _ = say.call1(&JsValue::NULL, &js_sys::Uint8Array::from(&answer[..]));
    });
}

struct InPage {
    app: App,
    store: Arc<MemoryStore>,
    page: Page,
    title: String,
}

impl eframe::App for InPage {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.app.ui(ui, frame);
        for (path, bytes) in self.store.take_changes() {
            shell::file_changed(&path.to_string_lossy(), bytes.as_deref().map(js_sys::Uint8Array::from));
        }
        for request in self.page.requests.take() {
            match request {
                Request::Download { name, bytes } => shell::download(&name, bytes[..].into()),
                Request::PickFile => shell::pick_file(),
                Request::PickFolder => shell::pick_folder(),
                Request::FetchPlayer => shell::fetch_player(),
                Request::ShowLink(fragment) => shell::show_link(&fragment),
            }
        }
        if self.title != self.app.title() {
            self.app.title().clone_into(&mut self.title);
            shell::set_title(&self.title);
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.app.save(storage);
    }

    fn persist_egui_memory(&self) -> bool {
        self.app.persist_egui_memory()
    }
}

//! What the page does for the editor. `web/shell.ts` has the other side.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = cardwaveShell)]
extern "C" {
    #[wasm_bindgen(js_name = fileChanged)]
    pub fn file_changed(path: &str, bytes: Option<Uint8Array>);

    pub fn download(name: &str, bytes: Uint8Array);

    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();

    #[wasm_bindgen(js_name = pickFolder)]
    pub fn pick_folder();

    #[wasm_bindgen(js_name = fetchPlayer)]
    pub fn fetch_player();

    #[wasm_bindgen(js_name = fetchFont)]
    pub fn fetch_font(file: &str);

    #[wasm_bindgen(js_name = showLink)]
    pub fn show_link(fragment: &str);

    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);

    pub fn crashed(why: &str);

    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker(message: Uint8Array) -> u32;

    /// Bytes, or a text if it has failed, or `undefined`.
    #[wasm_bindgen(js_name = listenToWorker)]
    pub fn listen_to_worker(worker: u32) -> JsValue;

    #[wasm_bindgen(js_name = stopWorker)]
    pub fn stop_worker(worker: u32);
}

//! Learns of changes on disk: from the editor if it offers that, and otherwise from the system.

use std::path::Path;
use std::sync::mpsc::Sender;

use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::request::{RegisterCapability, Request};
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use serde_json::json;

use super::Event;
use super::wire::Client;

/// Asks the editor to report every change. A pattern of extensions would miss a folder that is moved or deleted.
pub(super) fn ask_editor(client: &Client) {
    let options = json!({ "watchers": [{ "globPattern": "**/*" }] });
    let registration = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
    let params = json!({ "registrations": [registration] });
    client.send(lsp_server::Request::new(1.into(), RegisterCapability::METHOD.to_owned(), params));
}

/// Watches folders for as long as the result lives.
pub(super) fn folders<'p>(
    folders: impl IntoIterator<Item = &'p Path>,
    events: Sender<Event>,
) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if let Ok(event) = event
            && !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)))
        {
            _ = events.send(Event::ChangedOnDisk(event.paths));
        }
    })?;
    let mut existing = folders.into_iter().filter(|folder| folder.exists());
    existing.try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
    Ok(watcher)
}

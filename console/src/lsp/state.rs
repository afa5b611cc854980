//! The open documents, and the workspaces that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{self as lsp, PublishDiagnosticsParams, TextDocumentPositionParams, Url};
use path_slash::PathExt;
use tscript_analysis::File;

use super::positions::{self, Positions};
use super::wire::Client;
use super::workspace::Workspace;
use super::{Answer, Event, Failure, diagnostics, watch};
use crate::config::{Config, FILE_NAME};
use crate::exit::{Outcome, Stop};
use crate::lint::{self, Checker};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

pub(super) struct State {
    client: Client,
    events: Sender<Event>,
    is_watched_by_editor: bool,
    /// The folders that the editor has open.
    folders: Vec<PathBuf>,
    /// The workspaces by their folders, each loaded when it is first needed.
    workspaces: BTreeMap<Option<PathBuf>, Workspace>,
    documents: BTreeMap<Url, Document>,
    /// What has changed on disk and has not been read again.
    stale: BTreeSet<PathBuf>,
    /// The documents whose diagnostics are out of date, the most urgent last.
    unchecked: Vec<Url>,
}

struct Document {
    path: PathBuf,
    text: String,
    version: i32,
    /// The folder of the document's workspace, once that is known.
    home: Option<Option<PathBuf>>,
    is_analysed: bool,
}

/// A file, and the workspace that holds it.
pub(super) struct Subject<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) file: &'a File,
    pub(super) positions: Positions<'a>,
}

impl State {
    pub(super) fn new(params: lsp::InitializeParams, client: Client, events: Sender<Event>) -> Self {
        #[allow(deprecated)]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(root);
        let mut folders: Vec<_> = folders.filter_map(|folder| folder.to_file_path().ok()).collect();
        folders.dedup();
        let watching = params.capabilities.workspace.and_then(|own| own.did_change_watched_files?.dynamic_registration);
        let (workspaces, documents, stale, unchecked) = Default::default();
        Self {
            client,
            events,
            is_watched_by_editor: watching == Some(true),
            folders,
            workspaces,
            documents,
            stale,
            unchecked,
        }
    }

    pub(super) fn start(&self) {
        if self.is_watched_by_editor {
            watch::ask_editor(&self.client);
        }
    }

    pub(super) fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.documents
            .insert(uri.clone(), Document { path: path_of(&uri), text, version, home: None, is_analysed: false });
        self.check_again(Some(uri));
    }

    pub(super) fn change(&mut self, params: lsp::DidChangeTextDocumentParams) -> Answer<()> {
        let lsp::VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let document = self.documents.get_mut(&uri).ok_or_else(|| Failure::new(format!("{uri} is not open")))?;
        for change in params.content_changes {
            match change.range {
                Some(range) => positions::replace(&mut document.text, range, &change.text),
                None => document.text = change.text,
            }
        }
        (document.version, document.is_analysed) = (version, false);
        self.check_again(Some(uri));
        Ok(())
    }

    pub(super) fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let path = self.documents.remove(&uri).map(|document| document.path);
        self.workspaces.values_mut().for_each(|workspace| workspace.addresses.retain(|_, own| *own != uri));
        self.changed_on_disk(path);
        self.client.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
    }

    pub(super) fn change_folders(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let paths =
            |folders: Vec<lsp::WorkspaceFolder>| folders.into_iter().filter_map(|own| own.uri.to_file_path().ok());
        let removed: Vec<_> = paths(params.event.removed).collect();
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(paths(params.event.added));
        self.unload();
    }

    pub(super) fn changed_on_disk(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.stale.extend(paths);
        self.check_again(None);
    }

    /// Marks every document's diagnostics as out of date, since any of them may use what has changed.
    fn check_again(&mut self, first: Option<Url>) {
        let first = first.or(self.unchecked.pop()).filter(|uri| self.documents.contains_key(uri));
        let others = self.documents.keys().filter(|uri| Some(*uri) != first.as_ref()).cloned();
        self.unchecked = others.chain(first.clone()).collect();
    }

    fn unload(&mut self) {
        self.workspaces.clear();
        self.documents.values_mut().for_each(|document| (document.home, document.is_analysed) = (None, false));
        self.check_again(None);
    }

    pub(super) fn has_idle_work(&self) -> bool {
        !self.unchecked.is_empty()
    }

    /// Publishes the diagnostics of one document.
    pub(super) fn do_idle_work(&mut self) -> Answer<()> {
        let Some(uri) = self.unchecked.pop() else { return Ok(()) };
        let found = diagnostics::of(&self.subject(&uri)?);
        let version = self.documents.get(&uri).map(|document| document.version);
        self.client.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, found, version));
        Ok(())
    }

    /// Brings the workspaces up to date with the disk and with the open documents.
    fn update(&mut self) {
        let stale = std::mem::take(&mut self.stale);
        if stale.iter().any(|path| path.file_name().is_some_and(|name| name == FILE_NAME)) {
            self.unload();
        }
        // The set is sorted, so a folder comes just before its contents, which are read with it.
        let mut stale: Vec<_> = stale.into_iter().collect();
        stale.dedup_by(|inner, outer| inner.starts_with(outer));
        for workspace in self.workspaces.values_mut() {
            stale.iter().for_each(|path| workspace.disk.refresh(path));
        }
        let is_outdated =
            |document: &Document| !document.is_analysed || stale.iter().any(|path| document.path.starts_with(path));
        let outdated = self.documents.iter().filter(|(_, document)| is_outdated(document));
        let outdated: Vec<_> = outdated.map(|(uri, own)| (uri.clone(), own.path.clone(), own.home.clone())).collect();
        for (uri, path, home) in outdated {
            let home = home.unwrap_or_else(|| self.home_of(&path));
            let (Some(document), Some(workspace)) = (self.documents.get_mut(&uri), self.workspaces.get_mut(&home))
            else {
                continue;
            };
            // The document counts as analysed even if that panics, or else every later request would fail too.
            (document.home, document.is_analysed) = (Some(home), true);
            if workspace.original_of(&path).is_none() {
                // The analysis drops a byte order mark, but the editor counts it as a column.
                let text = document.text.strip_prefix(BYTE_ORDER_MARK).map(|rest| format!(" {rest}"));
                let key =
                    workspace.disk.set(&path, text.as_ref().unwrap_or(&document.text).as_bytes()).path().to_owned();
                workspace.addresses.insert(key, uri);
            }
        }
    }

    /// Returns the folder of the workspace that a file belongs to, and loads that workspace.
    fn home_of(&mut self, path: &Path) -> Option<PathBuf> {
        let config = self.reported(Config::find(path)).flatten();
        let holds = |own: &&Workspace| own.disk.key(path).is_some() || own.original_of(path).is_some();
        let home = match (&config, self.workspaces.values().find(holds)) {
            (Some(config), _) => Some(config.folder.clone()),
            (None, Some(workspace)) => workspace.folder.clone(),
            (None, None) => self.folders.iter().filter(|folder| path.starts_with(folder)).max().cloned(),
        };
        if !self.workspaces.contains_key(&home) {
            let workspace = home.as_ref().map_or_else(Workspace::default, |folder| self.load(folder, config));
            self.workspaces.insert(home.clone(), workspace);
        }
        home
    }

    fn load(&self, folder: &Path, config: Option<Config>) -> Workspace {
        let checker = self.reported(Checker::new(lint::Options::default(), config.as_ref())).unwrap_or_default();
        let mut workspace = Workspace::load(folder, config, checker);
        let is_unwatched =
            |part: &&Path| !self.is_watched_by_editor || !self.folders.iter().any(|own| part.starts_with(own));
        match watch::folders(workspace.parts().filter(is_unwatched), self.events.clone()) {
            Ok(watcher) => workspace.watcher = Some(watcher),
            Err(cause) => {
                self.client.warn(format!("Changes to files in {} go unnoticed: {cause}", folder.to_slash_lossy()))
            }
        }
        workspace
    }

    /// Tells the user of a fault in a project's settings. The server carries on without them.
    fn reported<T>(&self, outcome: Outcome<T>) -> Option<T> {
        let reason = match outcome {
            Ok(value) => return Some(value),
            Err(Stop::Usage(reason) | Stop::Failed(reason)) => reason,
            Err(_) => format!("`{FILE_NAME}` cannot be used"),
        };
        self.client.warn(reason);
        None
    }

    /// Returns the workspaces of the editor's folders and of the open documents.
    pub(super) fn workspaces(&mut self) -> impl Iterator<Item = &Workspace> {
        self.update();
        for folder in self.folders.clone() {
            if !self.workspaces.keys().flatten().any(|loaded| loaded.starts_with(&folder)) {
                self.home_of(&folder);
            }
        }
        self.workspaces.values()
    }

    /// Returns the file at an address, which need not be open.
    pub(super) fn subject(&mut self, uri: &Url) -> Answer<Subject<'_>> {
        self.update();
        let path = path_of(uri);
        let home = self.documents.get(uri).and_then(|own| own.home.clone()).unwrap_or_else(|| self.home_of(&path));
        let found = self.workspaces.get(&home).and_then(|workspace| {
            let key = workspace.original_of(&path).or_else(|| workspace.disk.key(&path).map(str::to_owned))?;
            let file = workspace.disk.project.file(&key)?;
            Some(Subject { workspace, file, positions: Positions::of(file) })
        });
        found.ok_or_else(|| Failure::new(format!("{uri} is not open, and no project has it")))
    }

    /// Returns the file and the offset that a request is about.
    pub(super) fn cursor(&mut self, at: &TextDocumentPositionParams) -> Answer<(Subject<'_>, u32)> {
        let subject = self.subject(&at.text_document.uri)?;
        let offset = subject.positions.offset(at.position);
        Ok((subject, offset))
    }

    pub(super) fn starts_with_mark(&self, uri: &Url) -> bool {
        self.documents.get(uri).is_some_and(|document| document.text.starts_with(BYTE_ORDER_MARK))
    }
}

/// Returns the path of a document. One that is not a file, such as `untitled:1`, gets a path that no file has.
fn path_of(uri: &Url) -> PathBuf {
    let on_disk = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    on_disk.unwrap_or_else(|| Path::new(std::path::MAIN_SEPARATOR_STR).join(uri.as_str().replace(['/', '\\'], "_")))
}

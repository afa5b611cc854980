//! Compiling plans on a thread of their own, so that a script never waits for Cranelift.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::JoinHandle;

use memmap2::Mmap;

use crate::backend::{Backend, Job};
use crate::run::{Helpers, Shape, Shared};
use crate::{Function, Pins, Plan, Runtime};

/// The reason that a plan got no machine code.
#[derive(Debug)]
pub enum Failure {
    /// The processor is not supported, or the system refuses executable memory or a thread.
    Unsupported,
    /// The function would need too much of the stack.
    TooLarge,
    /// Cranelift rejected the translation, for this reason.
    Bug(String),
}

type Output = Result<Mmap, Failure>;

/// The compiler of one interpreter.
pub struct Compiler<R> {
    shared: Rc<Shared<R>>,
    next_site: u64,
    /// The backend of [`compile_now`](Self::compile_now).
    backend: Option<Backend>,
    worker: Option<Worker>,
}

impl<R> Default for Compiler<R> {
    fn default() -> Self {
        Compiler { shared: Rc::new(Shared::new()), next_site: 1, backend: None, worker: None }
    }
}

impl<R> Compiler<R> {
    /// The memory that a compiler takes, apart from its functions and the work in progress.
    pub const BYTES: usize = Shared::<R>::BYTES;

    /// Returns the size of the machine code of all functions that exist.
    pub fn code_bytes(&self) -> usize {
        self.shared.code_bytes.get()
    }
}

impl<R: Runtime> Compiler<R> {
    /// Starts to compile a plan on the compiler's thread.
    pub fn start(&mut self, plan: Plan, pins: Pins, runtime: R) -> Result<Pending<R>, Failure> {
        let (job, draft) = self.prepare(plan, pins, runtime);
        let worker = match &mut self.worker {
            Some(worker) => worker,
            none => none.insert(Worker::spawn()?),
        };
        let (reply, output) = mpsc::channel();
        worker.jobs.as_ref().and_then(|jobs| jobs.send((job, reply)).ok()).ok_or(Failure::Unsupported)?;
        Ok(Pending { draft, output })
    }

    /// Compiles a plan on this thread.
    pub fn compile_now(&mut self, plan: Plan, pins: Pins, runtime: R) -> Result<Function<R>, Failure> {
        let (job, draft) = self.prepare(plan, pins, runtime);
        let backend = match &mut self.backend {
            Some(backend) => backend,
            none => none.insert(Backend::new()?),
        };
        backend.compile(&job).map(|memory| draft.finish(memory))
    }

    fn prepare(&mut self, plan: Plan, pins: Pins, runtime: R) -> (Job, Draft<R>) {
        let first_site = self.next_site;
        self.next_site += plan.instructions.len() as u64;
        let runtime = Box::new(runtime);
        let address = |pc| std::ptr::from_ref(runtime.stretch(pc)).expose_provenance();
        let stretches = (0..plan.instructions.len() as u32).map(address).collect();
        let draft = Draft { shared: self.shared.clone(), shape: Shape::of(&plan, first_site), pins, runtime };
        let key_table = if plan.has_keyed_access() { self.shared.key_table_address() } else { 0 };
        (
            Job {
                plan,
                helpers: Helpers::of::<R>(),
                call_table: self.shared.call_table_address(),
                key_table,
                first_site,
                stretches,
            },
            draft,
        )
    }
}

/// A function that lacks only its machine code.
struct Draft<R> {
    shared: Rc<Shared<R>>,
    shape: Shape,
    pins: Pins,
    runtime: Box<R>,
}

impl<R: Runtime> Draft<R> {
    fn finish(self, memory: Mmap) -> Function<R> {
        Function::new(self.shared, memory, self.shape, self.pins, self.runtime)
    }
}

/// A function that is being compiled.
pub struct Pending<R> {
    draft: Draft<R>,
    output: Receiver<Output>,
}

impl<R: Runtime> Pending<R> {
    /// Returns the outcome, or `self` if there is none yet.
    #[allow(clippy::result_large_err)]
    pub fn poll(self) -> Result<Result<Function<R>, Failure>, Pending<R>> {
        match self.output.try_recv() {
            Ok(output) => Ok(output.map(|memory| self.draft.finish(memory))),
            Err(TryRecvError::Empty) => Err(self),
            Err(TryRecvError::Disconnected) => Ok(Err(Failure::Unsupported)),
        }
    }
}

/// The compiler's thread.
struct Worker {
    jobs: Option<Sender<(Job, Sender<Output>)>>,
    is_cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    fn spawn() -> Result<Worker, Failure> {
        let (jobs, queue) = mpsc::channel::<(Job, Sender<Output>)>();
        let is_cancelled = Arc::<AtomicBool>::default();
        let must_stop = is_cancelled.clone();
        let work = move || {
            let Ok(mut backend) = Backend::new() else { return };
            for (job, reply) in queue.iter().take_while(|_| !must_stop.load(Ordering::Relaxed)) {
                // The function may have been replaced meanwhile, and then nothing waits for its code.
                let _ = reply.send(backend.compile(&job));
            }
        };
        let thread = std::thread::Builder::new().name("tscript-jit".into()).spawn(work);
        Ok(Worker { jobs: Some(jobs), is_cancelled, thread: Some(thread.map_err(|_| Failure::Unsupported)?) })
    }
}

impl Drop for Worker {
    /// Waits for the function in progress, because a host may unload the library once its interpreters are gone.
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

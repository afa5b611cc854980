//! Jobs, which are the units of work that the host runs, either to completion or in slices.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tscript_grammar::lossy_text;
use tscript_sim::{EventId, Text, Value as Raw};

use super::class::host_hook;
use crate::compiler::Selection;
use crate::runtime::{Action, Advance, Callable, Env, Step, Task, World, bytes_of_arguments, id_value};
use crate::{Error, ErrorKind, Interpreter, IntoArgs, Object, Result, Value};

/// A unit of work for the interpreter. [`Interpreter::run`] runs a job to completion, and [`Interpreter::start`]
/// prepares it to run in slices.
///
/// ```
/// use tscript::{Interpreter, Job, Progress};
///
/// let mut vm = Interpreter::new();
/// vm.start(Job::eval("for (%i = 0; %i < 1000; %i++) $sum += %i; return $sum;"))?;
/// let sum = loop {
///     match vm.resume(100)? {
///         Progress::Paused => { /* draw a frame */ }
///         Progress::Done(sum) => break sum,
///     }
/// };
/// assert_eq!(sum.as_i32(), 499_500);
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job(Work);

#[derive(Clone, Debug)]
enum Work {
    File(String),
    Reload(String),
    Source(String, Vec<u8>),
    ReloadSource(String, Vec<u8>),
    Eval(Text),
    Call(Text, Vec<Raw>),
    Method(Object, Text, Vec<Raw>),
    Advance(Duration),
}

fn raw_args(args: impl IntoArgs) -> Vec<Raw> {
    args.into_args().into_iter().map(Value::into_raw).collect()
}

impl Job {
    /// Creates a job that runs one of the game's script files. If the file has a syntax error, none of it runs.
    pub fn file(path: &str) -> Job {
        Job(Work::File(path.to_owned()))
    }

    /// Creates a job that runs `script` as if it were the file `name`.
    pub fn source(name: &str, script: impl Into<Vec<u8>>) -> Job {
        Job(Work::Source(name.to_owned(), script.into()))
    }

    /// Creates a job that runs statements or evaluates an expression. Its result is the value of the expression or of a
    /// `return`. All such jobs of an interpreter share one set of `%locals`, which persist between them.
    pub fn eval(code: impl AsRef<[u8]>) -> Job {
        Job(Work::Eval(code.as_ref().into()))
    }

    /// Creates a job that calls the function `name` or `Space::name`. Running or starting it fails with
    /// [`ErrorKind::NotFound`] if there is no such function and no [fallback](Interpreter::on_unknown_function).
    pub fn call(name: &str, args: impl IntoArgs) -> Job {
        Job(Work::Call(name.into(), raw_args(args)))
    }

    /// Creates a job that calls a method of an object. Running or starting it fails with [`ErrorKind::NotFound`] if the
    /// object has been deleted, or if there is no such method and no [fallback](Interpreter::on_unknown_function).
    pub fn method(object: Object, name: &str, args: impl IntoArgs) -> Job {
        Job(Work::Method(object, name.into(), raw_args(args)))
    }

    /// Creates a job that advances simulated time and runs the events that become due. It ends early if a script calls
    /// `quit`.
    pub fn advance(time: Duration) -> Job {
        Job(Work::Advance(time))
    }

    pub(super) fn reload(path: &str) -> Job {
        Job(Work::Reload(path.to_owned()))
    }

    pub(super) fn reload_source(name: &str, script: Vec<u8>) -> Job {
        Job(Work::ReloadSource(name.to_owned(), script))
    }

    /// Estimates the memory that the job takes while it waits.
    fn heap_bytes(&self) -> usize {
        let owned = match &self.0 {
            Work::File(path) | Work::Reload(path) => path.len(),
            Work::Source(name, script) | Work::ReloadSource(name, script) => name.len() + script.len(),
            Work::Eval(code) => code.heap_bytes(),
            Work::Call(name, args) | Work::Method(_, name, args) => name.heap_bytes() + bytes_of_arguments(args),
            Work::Advance(_) => 0,
        };
        size_of::<Job>() + owned
    }

    fn first_step(self, env: &mut Env<World>) -> Result<Step> {
        Ok(match self.0 {
            Work::File(path) => Step::Run(env.load_file(&path, Selection::All)?, None),
            Work::Reload(path) => Step::Run(env.load_for_reload(&path)?, None),
            Work::Source(name, script) => Step::Run(env.load_source(&name, &script, Selection::All)?, None),
            Work::ReloadSource(name, script) => Step::Run(env.load_source_for_reload(&name, &script)?, None),
            Work::Eval(code) => env.host_eval_step(code, None)?,
            Work::Call(name, args) => Step::Call(Callable::qualified(name), args.into()),
            Work::Method(Object(id), name, args) => {
                Step::Call(Callable::Method(id, name), std::iter::once(id_value(id)).chain(args).collect())
            }
            Work::Advance(time) => Step::Task(Box::new(Advance { until: env.scheduler.time_after(time) })),
        })
    }

    fn into_task(self) -> Box<dyn Task> {
        Box::new(JobTask(Some(self)))
    }
}

/// The task that runs a job. It holds the job until the job starts.
struct JobTask(Option<Job>);

impl Task for JobTask {
    fn resume(&mut self, env: &mut Env<World>, result: Raw) -> Result<Step> {
        self.0.take().map_or(Ok(Step::Done(result)), |job| job.first_step(env))
    }

    fn heap_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, Job::heap_bytes)
    }
}

/// The state of a job after [`Interpreter::resume`].
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The job used up its steps and is paused. [`Interpreter::location`] returns where.
    Paused,
    /// The job finished with this result.
    Done(Value),
}

/// A handle that can stop an interpreter's running job from another thread.
///
/// ```
/// use tscript::{ErrorKind, Interpreter};
///
/// # tscript_testing::within_deadline(|| {
/// let mut vm = Interpreter::new();
/// let interrupter = vm.interrupter();
/// std::thread::spawn(move || interrupter.interrupt());
/// assert_eq!(vm.eval("while (true) {}").unwrap_err().kind(), ErrorKind::Interrupted);
/// # });
/// ```
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Ends the running job with [`ErrorKind::Interrupted`]. If no job is running, the request applies to the next one.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Withdraws a request that has not yet interrupted a job.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl Interpreter {
    /// Returns the task that runs a job, or an error if the job calls something that does not exist.
    fn prepare_job(&mut self, job: Job) -> Result<Box<dyn Task>> {
        let world = &self.world;
        let missing = match &job.0 {
            Work::Call(name, _) => {
                world.qualified_function(name).is_none().then(|| format!("there is no function `{}`", lossy_text(name)))
            }
            Work::Method(object, name, _) => {
                let id = self.require_object(*object)?;
                world
                    .method_named(id, name)
                    .is_none()
                    .then(|| format!("{} has no method `{}`", world.describe(id), lossy_text(name)))
            }
            _ => None,
        };
        if let Some(message) = missing.filter(|_| self.fallbacks.function.is_none()) {
            return Err(Error::of(ErrorKind::NotFound, message));
        }
        // All lines typed at a console have the same location, so their warnings would be dropped as repeats.
        if matches!(job.0, Work::Eval(_)) && !self.is_running() {
            self.world.host.forget_warnings();
        }
        Ok(job.into_task())
    }

    /// Runs a job to completion, and returns its result. This also works inside a native, and while another job is
    /// paused.
    pub fn run(&mut self, job: Job) -> Result<Value> {
        let rules = &self.world.rules.numbers;
        let values = |args: Vec<Raw>| args.into_iter().map(|arg| Value::new(arg, rules)).collect::<Vec<_>>();
        match job.0 {
            Work::Call(name, args) => self.call(&lossy_text(&name), values(args)),
            Work::Method(object, name, args) => self.call_method(object, &lossy_text(&name), values(args)),
            work => self.run_as_task(Job(work)),
        }
    }

    /// Runs a job to completion as a task, which can call a function of any kind and report one that is missing.
    pub(super) fn run_as_task(&mut self, job: Job) -> Result<Value> {
        let task = self.prepare_job(job)?;
        self.run_task(task).map(|result| self.host_value(result))
    }

    /// Prepares a job for [`resume`](Self::resume), without running any of it. This fails with [`ErrorKind::Usage`] if
    /// another job is running or paused.
    pub fn start(&mut self, job: Job) -> Result<()> {
        if self.active_job.is_some() || self.is_running() {
            return Err(Error::of(ErrorKind::Usage, "a job cannot be started while another is running or paused"));
        }
        let task = self.prepare_job(job)?;
        self.active_job = Some(self.begin_job(task)?);
        Ok(())
    }

    /// Runs the started job for about this many steps. This fails with [`ErrorKind::Usage`] if no job is paused.
    ///
    /// A step is one instruction. Going through a text or a collection costs more steps. If one of the host's
    /// natives has called the running script code, the pause waits until that native returns.
    pub fn resume(&mut self, steps: u64) -> Result<Progress> {
        let Some(mut job) = self.active_job.filter(|_| !self.is_running()) else {
            return Err(Error::of(ErrorKind::Usage, "no job is paused"));
        };
        let outcome = self.continue_job(&mut job, Some(steps));
        self.active_job = matches!(outcome, Ok(None)).then_some(job);
        Ok(outcome?.map_or(Progress::Paused, |result| Progress::Done(self.host_value(result))))
    }

    /// Returns whether there is a job to resume. The result is false while any job is running.
    pub fn is_paused(&self) -> bool {
        self.active_job.is_some() && !self.is_running()
    }

    /// Discards the paused job, if there is one, without undoing its effects. This does nothing while any job is
    /// running.
    pub fn abort(&mut self) {
        if let Some(job) = self.active_job.take_if(|_| self.depth == 0) {
            self.unwind(&job);
        }
    }

    /// Returns the total number of steps that all jobs have taken.
    pub fn steps(&self) -> u64 {
        self.world.meter().steps()
    }

    /// Returns a handle with which another thread can stop the running job.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.world.meter().interrupt_flag().clone())
    }

    /// Schedules a job as an event that runs after a delay in simulated time, which is rounded down to milliseconds.
    /// Returns the event's id, for [`cancel`](Self::cancel) or for a script's `cancel`. The event of a [`Job::method`]
    /// is cancelled if its object is deleted.
    pub fn schedule(&mut self, delay: Duration, job: Job) -> u32 {
        let bytes = job.heap_bytes();
        self.world.meter().charge_bytes(bytes);
        let (owner, action) = match job.0 {
            Work::Method(object, name, args) => {
                self.world.meter().charge_memory(bytes);
                (Some(object.0), Action::Method(name, args.into(), None))
            }
            _ => (None, Action::Task(job.into_task())),
        };
        self.world.schedule(delay.as_millis().try_into().unwrap_or(i64::MAX), owner, action).0
    }

    /// Cancels the event that has this id, whether a script or [`schedule`](Self::schedule) made it. Returns whether it
    /// was still pending.
    pub fn cancel(&mut self, event: u32) -> bool {
        let was_pending = self.is_event_pending(event);
        self.world.scheduler.events.cancel(EventId(event));
        was_pending
    }

    /// Returns whether the event that has this id has neither run nor been cancelled.
    pub fn is_event_pending(&self, event: u32) -> bool {
        self.world.scheduler.events.get(EventId(event), &self.world.heap.objects).is_some()
    }

    /// Schedules a step of the host's own simulation after a delay in simulated time, which is rounded down to
    /// milliseconds. A tick runs once, before the events of the same moment. It has no id, so scripts can neither see
    /// nor cancel it.
    pub fn schedule_tick(&mut self, delay: Duration, tick: impl Fn(&mut Interpreter) -> Result<()> + 'static) {
        let delay = delay.as_millis().try_into().unwrap_or(u64::MAX);
        self.world.scheduler.schedule_tick(delay, host_hook(move |vm, _| tick(vm)));
    }
}

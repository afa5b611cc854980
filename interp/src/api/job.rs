//! Work for the interpreter, and running it a slice at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tscript_grammar::lossy_text;
use tscript_sim::{Text, Value as Raw};

use crate::compiler::Selection;
use crate::runtime::World;
use crate::runtime::{Action, Advance, id_value};
use crate::runtime::{Callable, Env, Step, Task};
use crate::{Error, ErrorKind, Interpreter, IntoArgs, Object, Result, Value};

/// Something to run, whole with [`Interpreter::run`] or in slices with [`Interpreter::start`].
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
    Eval(Text),
    Call(Text, Vec<Raw>),
    Method(Object, Text, Vec<Raw>),
    Advance(Duration),
}

fn raw(args: impl IntoArgs) -> Vec<Raw> {
    args.into_args().into_iter().map(Value::into_raw).collect()
}

impl Job {
    /// Runs a file of the game. If it has a syntax error, none of it runs.
    pub fn file(path: &str) -> Job {
        Job(Work::File(path.to_owned()))
    }

    /// Runs a script as if it were the file `name`.
    pub fn source(name: &str, script: impl Into<Vec<u8>>) -> Job {
        Job(Work::Source(name.to_owned(), script.into()))
    }

    /// Runs statements, or gives the value of an expression. Its `%locals` last until the next one.
    pub fn eval(code: impl AsRef<[u8]>) -> Job {
        Job(Work::Eval(code.as_ref().into()))
    }

    /// Calls `name` or `Space::name`.
    pub fn call(name: &str, args: impl IntoArgs) -> Job {
        Job(Work::Call(name.into(), raw(args)))
    }

    /// Calls a method.
    pub fn method(object: Object, name: &str, args: impl IntoArgs) -> Job {
        Job(Work::Method(object, name.into(), raw(args)))
    }

    /// Lets simulated time pass and runs the events that fall due, unless a script quits.
    pub fn advance(time: Duration) -> Job {
        Job(Work::Advance(time))
    }

    pub(super) fn reload(path: &str) -> Job {
        Job(Work::Reload(path.to_owned()))
    }

    fn first_step(self, env: &mut Env<World>) -> Result<Step> {
        Ok(match self.0 {
            Work::File(path) => Step::Run(env.code_of_file(&path, Selection::All)?, None),
            Work::Reload(path) => Step::Run(env.code_to_reload(&path)?, None),
            Work::Source(name, script) => Step::Run(env.code_of_source(&name, &script, Selection::All)?, None),
            Work::Eval(code) => env.host_eval_step(code, None)?,
            Work::Call(name, args) => Step::Call(Callable::qualified(name), args.into()),
            Work::Method(Object(id), name, args) => {
                Step::Call(Callable::Method(id, name), std::iter::once(id_value(id)).chain(args).collect())
            }
            Work::Advance(time) => Step::Task(Box::new(Advance { until: env.scheduler.time_after(time) })),
        })
    }

    fn into_task(self) -> Box<dyn Task> {
        let mut job = Some(self);
        Box::new(move |env: &mut Env<World>, result| {
            job.take().map_or(Ok(Step::Done(result)), |job| job.first_step(env))
        })
    }
}

/// How far [`Interpreter::resume`] got.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The steps ran out. [`Interpreter::location`] says where.
    Paused,
    /// The job ended with this result.
    Done(Value),
}

/// Stops a run from another thread.
///
/// ```
/// use tscript::{ErrorKind, Interpreter};
///
/// let mut vm = Interpreter::new();
/// let interrupter = vm.interrupter();
/// std::thread::spawn(move || interrupter.interrupt());
/// assert_eq!(vm.eval("while (true) {}").unwrap_err().kind(), ErrorKind::Interrupted);
/// ```
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Ends the running job, or else the next one, with [`ErrorKind::Interrupted`].
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Takes back a request that no job has met.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl Interpreter {
    /// The task of a job, unless it calls what does not exist.
    fn prepare_job(&mut self, job: Job) -> Result<Box<dyn Task>> {
        let world = &self.world;
        let missing = match &job.0 {
            Work::Call(name, _) => match Callable::qualified(name.clone()) {
                Callable::Function(namespace, bare) if world.function(namespace.as_deref(), &bare).is_none() => {
                    Some(format!("there is no function `{}`", lossy_text(name)))
                }
                _ => None,
            },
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
        // Each line at a console is the same place, but its warnings are news.
        if matches!(job.0, Work::Eval(_)) && !self.is_running() {
            self.world.host.forget_warnings();
        }
        Ok(job.into_task())
    }

    /// Runs a job to its end. This also works inside a native, and while another job is paused.
    pub fn run(&mut self, job: Job) -> Result<Value> {
        let task = self.prepare_job(job)?;
        self.run_task(task).map(|result| self.export(result))
    }

    /// Makes a job the one that [`resume`](Self::resume) runs. There can be one at a time.
    pub fn start(&mut self, job: Job) -> Result<()> {
        if self.started.is_some() || self.is_running() {
            return Err(Error::of(ErrorKind::Usage, "a job cannot be started while another is running or paused"));
        }
        let task = self.prepare_job(job)?;
        self.started = Some(self.begin_job(task)?);
        Ok(())
    }

    /// Runs the started job for about this many steps. One step is one instruction, and built-ins
    /// pay for their bytes. A pause waits until any native that has called script returns.
    pub fn resume(&mut self, steps: u64) -> Result<Progress> {
        let Some(mut job) = self.started.filter(|_| !self.is_running()) else {
            return Err(Error::of(ErrorKind::Usage, "no job is paused"));
        };
        let outcome = self.continue_job(&mut job, Some(steps));
        self.started = matches!(outcome, Ok(None)).then_some(job);
        Ok(outcome?.map_or(Progress::Paused, |result| Progress::Done(self.export(result))))
    }

    /// Whether there is a job to resume.
    pub fn is_paused(&self) -> bool {
        self.started.is_some() && !self.is_running()
    }

    /// Drops the paused job, if there is one. What it has done stays done.
    pub fn abort(&mut self) {
        if let Some(job) = self.started.take_if(|_| self.depth == 0) {
            self.unwind(&job);
        }
    }

    /// The steps of all jobs so far.
    pub fn steps(&self) -> u64 {
        self.world.budget.steps
    }

    /// A handle with which another thread can stop a run.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.interrupt.clone())
    }

    /// Runs a job as an event, after some simulated time. Gives the id that scripts can `cancel`.
    pub fn schedule(&mut self, delay: Duration, job: Job) -> u32 {
        let (owner, action) = match job.0 {
            Work::Method(object, name, args) => (Some(object.0), Action::Method(name, args.into(), None)),
            _ => (None, Action::Task(job.into_task())),
        };
        self.world.schedule(delay.as_millis().try_into().unwrap_or(u64::MAX), owner, action).0
    }
}

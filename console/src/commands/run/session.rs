//! The event loop of `tscript run`. Simulated time follows real time, or jumps from event to event with `--fast`.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use tscript::{Clock, Interpreter, Job, SystemClock};
use tscript_dap::Listener;

use crate::dap::POLL_INTERVAL;
use crate::exit::{self, Outcome, Stop};
use crate::notice::plural;
use crate::reload::{Places, Scripts};
use crate::terminal::{self, Terminal};

pub(super) enum Pace {
    Real,
    Fast(WallClock),
}

/// The time of day, plus the waits that `--fast` has skipped.
#[derive(Clone, Default)]
pub(crate) struct WallClock {
    skipped: Rc<Cell<Duration>>,
}

impl Clock for WallClock {
    fn now(&self) -> Duration {
        SystemClock.now().saturating_add(self.skipped.get())
    }

    fn utc_offset(&self) -> i32 {
        chrono::Local::now().offset().local_minus_utc()
    }
}

/// A reason to end a wait for the next event early.
pub(super) enum Wake {
    Interrupt,
    /// The watcher has noticed that a file was saved.
    Saved,
}

pub(super) struct Session {
    pub(super) vm: Interpreter,
    pub(super) listener: Option<Listener>,
    terminal: Terminal,
    /// The files that have run, under `--watch`.
    watched: Option<Scripts>,
    waker: Sender<Wake>,
    wakes: Receiver<Wake>,
}

impl Session {
    pub(super) fn new(vm: Interpreter, terminal: Terminal) -> Self {
        terminal.attach(vm.interrupter());
        let (waker, wakes) = mpsc::channel();
        let handler_waker = waker.clone();
        exit::on_ctrl_c(vm.interrupter(), move || _ = handler_waker.send(Wake::Interrupt));
        Self { vm, listener: None, terminal, watched: None, waker, wakes }
    }

    pub(super) fn watch(&mut self, root: PathBuf) -> Outcome {
        let (scripts, waker) = (Scripts::follow(&mut self.vm, Places::new(&[root])), self.waker.clone());
        scripts.watch(move || _ = waker.send(Wake::Saved))?;
        self.watched = Some(scripts);
        Ok(())
    }

    /// Runs the jobs, and then the events up to the simulated time `end`.
    pub(super) fn run(&mut self, jobs: impl Iterator<Item = Job>, pace: &Pace, end: Option<Duration>) -> Outcome {
        for job in jobs {
            if self.vm.quit_status().is_none() {
                self.run_job(job)?;
            }
        }
        if let Some(scripts) = &self.watched {
            scripts.add_unannounced(&self.vm);
            self.terminal.flush()?;
            terminal::say(&format!("watching {}; press Ctrl-C to stop", plural(scripts.count_on_disk(), "file")));
        }
        self.run_events(pace, end)?;
        match self.vm.quit_status() {
            None | Some(0) => Ok(()),
            Some(status) => Err(Stop::Status(status)),
        }
    }

    fn run_events(&mut self, pace: &Pace, end: Option<Duration>) -> Outcome {
        let start = Instant::now();
        while self.vm.quit_status().is_none() {
            self.listener.iter().for_each(|listener| listener.poll(&mut self.vm));
            let now = self.vm.time();
            let due = self.vm.next_event().map(|delay| now.saturating_add(delay));
            if due.is_none() && self.watched.is_none() {
                break;
            }
            let goal = due.into_iter().chain(end).min().unwrap_or(Duration::MAX);
            let step = goal.saturating_sub(now);
            let wait = match pace {
                Pace::Fast(_) if due.is_some() || end.is_some() => Duration::ZERO,
                _ => goal.saturating_sub(start.elapsed()),
            };
            if self.listener.is_some() && wait > POLL_INTERVAL {
                self.sleep(POLL_INTERVAL)?;
                continue;
            }
            if self.sleep(wait)? {
                continue;
            }
            if let Pace::Fast(clock) = pace {
                clock.skipped.update(|skipped| skipped.saturating_add(step));
            }
            self.run_job(Job::advance(step))?;
            if end == Some(goal) {
                break;
            }
        }
        Ok(())
    }

    /// Waits for up to `time`. Returns whether a saved file ended the wait early.
    fn sleep(&mut self, time: Duration) -> Outcome<bool> {
        let wake = if time.is_zero() {
            self.wakes.try_recv().ok()
        } else {
            self.terminal.flush()?;
            self.wakes.recv_timeout(time).ok()
        };
        match wake {
            Some(Wake::Interrupt) => Err(Stop::Interrupted),
            Some(Wake::Saved) => self.reload_saved().and(Ok(true)),
            None => Ok(false),
        }
    }

    fn reload_saved(&mut self) -> Outcome {
        let Some(scripts) = &self.watched else { return Ok(()) };
        for name in scripts.take_saved() {
            self.terminal.flush()?;
            let reloaded = scripts.reload(&mut self.vm, &name);
            if let Err(error) = &reloaded
                && let Stop::Interrupted = self.terminal.report(error)
            {
                return Err(Stop::Interrupted);
            }
            terminal::say(&scripts.describe_reload(&name, &reloaded));
        }
        Ok(())
    }

    fn run_job(&mut self, job: Job) -> Outcome {
        self.vm.run(job).map_err(|error| self.terminal.report(&error))?;
        self.terminal.check()
    }
}

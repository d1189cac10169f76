//! A few low-priority threads for the solver, so that it never slows a connection.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

const MAX_WAITING_JOBS: usize = 128;
/// Commands such as `--auto`, which keep a job in the queue for minutes.
const MAX_LONG_RUNS: usize = 8;
const MAX_THREADS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    jobs: mpsc::SyncSender<Job>,
    long_runs: Semaphore,
}

impl Pool {
    pub fn new() -> Self {
        let (jobs, queue) = mpsc::sync_channel(MAX_WAITING_JOBS);
        let queue = Arc::new(Mutex::new(queue));
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores / 2).clamp(1, MAX_THREADS) {
            let queue = queue.clone();
            // With no thread the queue closes, and every job is answered as busy.
            let _ = thread::Builder::new().name("solver".into()).spawn(move || work(&queue));
        }
        Self { jobs, long_runs: Semaphore::new(MAX_LONG_RUNS) }
    }

    /// `None`, at once, if the queue is full.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.jobs.try_send(Box::new(move || drop(answer.send(job())))).ok()?;
        answered.await.ok()
    }

    pub fn begin_long_run(&self) -> Option<SemaphorePermit<'_>> {
        self.long_runs.try_acquire().ok()
    }
}

fn work(queue: &Mutex<mpsc::Receiver<Job>>) {
    // Only Linux gives each thread its own priority; elsewhere this would slow the whole server.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::setpriority_process(None, 19);
    }
    let next = || queue.lock().recv();
    while let Ok(job) = next() {
        let _ = catch_unwind(AssertUnwindSafe(job));
    }
}

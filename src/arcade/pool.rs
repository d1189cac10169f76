//! A few threads for work that is too heavy for a connection's own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
    thread,
};

use tokio::sync::{Semaphore, oneshot};

use crate::model::{Error, Result};

const MAX_THREADS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

/// First come, first served. Each address has one job in it at most, so addresses take turns.
pub struct ThreadPool {
    jobs: flume::Sender<Job>,
}

impl ThreadPool {
    /// For the solver, which gets only the processor time that nothing else wants.
    pub fn solver() -> Self {
        Self::new("solver", 19)
    }

    /// For replaying saves. A player is waiting, but those who are playing come first.
    pub fn loader() -> Self {
        Self::new("loader", 5)
    }

    fn new(name: &str, niceness: i32) -> Self {
        let (jobs, queue) = flume::unbounded::<Job>();
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores / 2).clamp(1, MAX_THREADS) {
            let queue = queue.clone();
            // With no thread the queue closes, and every job is answered as busy.
            let _ = thread::Builder::new().name(name.into()).spawn(move || {
                // Only Linux gives each thread its own priority; elsewhere this would slow the whole server.
                // In tests, the other tests would starve it.
                if cfg!(all(target_os = "linux", not(test))) {
                    let _ = rustix::process::setpriority_process(None, niceness);
                }
                queue.iter().for_each(|job| job());
            });
        }
        Self { jobs }
    }

    /// Waits for the address's `turn`, and holds it until the job is done. A job that nobody waits
    /// for any more is skipped, and a panic in one becomes its caller's.
    pub async fn run<T: Send + 'static>(
        &self,
        turn: &Arc<Semaphore>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (permit, (answer, answered)) = (turn.clone().acquire_owned().await, oneshot::channel());
        let job = move || {
            if !answer.is_closed() {
                let result = catch_unwind(AssertUnwindSafe(work));
                drop(permit);
                let _ = answer.send(result);
            }
        };
        self.jobs.send(Box::new(job)).map_err(|_| Error::Busy)?;
        Ok(answered.await.map_err(|_| Error::Busy)?.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use parking_lot::Mutex;

    use super::*;

    #[tokio::test]
    async fn one_job_does_not_wait_behind_another_addresss_many() {
        let (pool, order) = (ThreadPool::solver(), Arc::new(Mutex::new(Vec::new())));
        let [greedy, modest] = [1, 1].map(Semaphore::new).map(Arc::new);
        let job = |(turn, name)| {
            let order = order.clone();
            pool.run(turn, move || order.lock().push(name))
        };
        let (open, gate) = flume::bounded::<()>(0);
        let first = pool.run(&greedy, move || _ = gate.recv());
        let rest =
            join_all(std::iter::repeat_n((&greedy, "greedy"), 20).chain([(&modest, "modest")]).map(job));
        let _ = tokio::join!(biased; first, rest, async { drop(open) });
        assert_eq!(order.lock().iter().position(|name| *name == "modest"), Some(0));
    }
}

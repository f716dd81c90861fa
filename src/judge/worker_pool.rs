//! The workers that run programs side by side.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::exec::{Mode, Sandbox, Worker};

#[derive(Clone, Copy)]
pub struct WorkerPool {
    pub jobs: usize,
    pub sandbox: Sandbox,
    /// The fastest way in which programs may be started.
    pub best_mode: Mode,
}

impl WorkerPool {
    /// The worker for what is done one run at a time.
    pub fn first(&self) -> Worker {
        Worker { index: 0, of: self.jobs }
    }

    pub fn workers(&self) -> impl Iterator<Item = Worker> + use<> {
        let of = self.jobs;
        (0..of).map(move |index| Worker { index, of })
    }

    /// Does `task` for every item, on all workers, and gives the results in the items' order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], task: impl Fn(Worker, &T) -> R + Sync) -> Vec<R> {
        self.map_until(items, task, |_| false)
    }

    /// Like [`Self::map`], but ends with the first result, in the items' order, that `is_last`.
    pub fn map_until<T: Sync, R: Send>(
        &self,
        items: &[T],
        task: impl Fn(Worker, &T) -> R + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Vec<R> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
        let work = |worker: Worker| {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end.load(Ordering::Relaxed) {
                    return results;
                }
                let result = task(worker, &items[index]);
                if is_last(&result) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                results.push((index, result));
            }
        };
        let mut results = std::thread::scope(|scope| {
            let others = self.workers().take(items.len()).skip(1);
            let threads: Vec<_> = others.map(|worker| scope.spawn(move || work(worker))).collect();
            let mut results = work(self.first());
            for thread in threads {
                results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
    }

    /// Like [`Self::map`], but gives up at the first error.
    pub fn try_map<T: Sync, R: Send, E: Send>(
        &self,
        items: &[T],
        task: impl Fn(Worker, &T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        self.map_until(items, task, Result::is_err).into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_end_at_the_first_that_is_last() {
        let items: Vec<u32> = (0..500).collect();
        for jobs in [1, 4] {
            let workers = WorkerPool { jobs, sandbox: Sandbox::Off, best_mode: Mode::Cold };
            assert_eq!(workers.map(&items, |_, &item| item), items);
            assert_eq!(workers.map_until(&items, |_, &item| item, |item| item % 100 == 99), items[..100]);
        }
    }
}

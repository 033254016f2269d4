//! Threads for the verdicts that must search the disk, so that none holds the event loop.
//!
//! They are not the runtime's own, which the host needs for its files.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

type Job = Box<dyn FnOnce() + Send>;

/// A few, so that a short search need not wait behind a long one. Each search spreads its walk over the cores itself.
const THREADS: usize = 4;

static JOBS: LazyLock<Sender<Job>> = LazyLock::new(|| {
    let (sender, receiver) = channel::<Job>();
    let receiver = Arc::new(Mutex::new(receiver));
    for _ in 0..THREADS {
        let receiver = receiver.clone();
        let next = move || receiver.lock().recv().ok();
        // If no thread starts, the receiver is dropped and `run` fails.
        _ = std::thread::Builder::new().name("invoke-scope".into()).spawn(|| {
            invoke_scope::walk::lower_priority();
            std::iter::from_fn(next).for_each(|job| job());
        });
    }
    sender
});

pub fn run(job: impl FnOnce() + Send + 'static) -> napi::Result<()> {
    JOBS.send(Box::new(job)).map_err(|_| napi::Error::from_reason("no thread could be started to search the disk"))
}

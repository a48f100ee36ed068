//! A rayon and a tokio pool. The argument is how many milliseconds pass between jobs; with 0, there
//! are more than the workers can do.
use std::{env, thread, time::Duration};

#[inline(never)]
fn job(milliseconds: u64) {
    thread::sleep(Duration::from_millis(milliseconds));
    std::hint::black_box(());
}

fn main() {
    let gap: u64 = env::args().nth(1).unwrap().parse().unwrap();
    let length = if gap == 0 { 100 } else { 3 };
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let tokio = tokio::runtime::Builder::new_multi_thread().worker_threads(4).enable_all().build().unwrap();
    println!("ready");
    loop {
        rayon.spawn(move || job(length));
        tokio.spawn(async move { job(length) });
        if gap > 0 {
            tokio.spawn_blocking(move || job(length));
        }
        thread::sleep(Duration::from_millis(gap.max(5)));
    }
}

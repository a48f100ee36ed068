//! Workers that share one receiver under a mutex, so that all but one idle worker wait for a lock.
//! With the argument "sick", each job also holds a second lock through a slow call.
//! With "starved", each job waits for the reply of one that is queued behind it.
use std::sync::{mpsc, Arc, Mutex};
use std::{env, io, process, thread, time::Duration};

static LEDGER: Mutex<u64> = Mutex::new(0);

#[inline(never)]
fn post_entry() {
    let mut entries = LEDGER.lock().unwrap();
    thread::sleep(Duration::from_millis(100));
    *entries += 1;
}

fn main() {
    let (sender, receiver) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
    let receiver = Arc::new(Mutex::new(receiver));
    for number in 1..=6 {
        let receiver = Arc::clone(&receiver);
        let worker = move || loop {
            let job = receiver.lock().unwrap().recv().unwrap();
            job();
        };
        thread::Builder::new().name(format!("ledger-{number}")).spawn(worker).unwrap();
    }
    if env::args().nth(1).as_deref() == Some("sick") {
        (0..10_000).for_each(|_| sender.send(Box::new(post_entry)).unwrap());
    }
    if env::args().nth(1).as_deref() == Some("starved") {
        for _ in 0..100 {
            let jobs = sender.clone();
            let job = move || {
                let (reply, answer) = mpsc::channel();
                thread::sleep(Duration::from_millis(50));
                jobs.send(Box::new(move || reply.send(1).unwrap())).unwrap();
                answer.recv().unwrap();
            };
            sender.send(Box::new(job)).unwrap();
        }
    }
    thread::sleep(Duration::from_millis(100));
    println!("ready");
    io::stdin().read_line(&mut String::new()).unwrap();
    process::exit(0);
}

# Rust's standard library, rayon and tokio. One program can spell a method both ways:
# "<path::Type>::method" and "path::Type::method".
native_libraries: ["libstd-*", "<std::*", "core::ops::*", "core::iter::*", "core::ptr::*", "core::panic*",
                   "core::result::*", "core::option::*", "core::future::*", "core::sync::*", "core::hint::*",
                   "core::core_arch::*", "<core::*", "alloc::*", "<alloc::*", "<F as *", "parking_lot*",
                   "<parking_lot*", "crossbeam*", "<crossbeam*", "rayon*", "<rayon*", "tokio::*", "<tokio::*",
                   "mio::*", "<mio::*"]
native_frames:
  - {tag: inlines-task, match: ["std::sys*::__rust_begin_short_backtrace*", "*FnOnce*::call_once*",
                                "*rayon_core::job::*::execute", "rayon*::plumbing::bridge*", "rayon_core::join::*",
                                "*tokio::runtime::task::*::poll*", "*tokio::runtime::blocking::task::*::poll"]}
  # The boxed closure that starts each thread.
  - {tag: plumbing, match: "*FnOnce*::call_once*", calls: "std::sys*::__rust_begin_short_backtrace*"}
  - {tag: boxed-call, match: ["*FnOnce*::call_once*vtable*", "*FnBox*::call_box"]}
  - {tag: lock-wait, match: ["*std::sys::*Mutex*::lock_contended", "*std::sys::*RwLock*::*_contended",
                             "*parking_lot::raw_*::lock_*slow"]}
  - {tag: queue-take, match: ["*std::sync::mp?c::*::recv*", "*crossbeam_channel::*::recv*"]}
  - {tag: future-wait, match: ["*tokio::runtime::park::CachedParkThread*::block_on*",
                               "*rayon_core::latch::LockLatch*::wait*", "futures_executor::local_pool::block_on*"]}
  - {tag: dispatcher, match: ["*rayon_core::registry::WorkerThread*::wait_until*",
                              "*rayon_core::registry::ThreadBuilder*::run",
                              "tokio::runtime::*::worker::run", "*tokio::runtime::*::worker::Context*::run",
                              "*tokio::runtime::blocking::pool::Inner*::run"]}
threads:
  - {match: ["tokio-runtime-w*", "tokio-rt-worker"], kind: tokio}

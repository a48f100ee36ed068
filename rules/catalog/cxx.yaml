# The C++ standard libraries, and common pools of C and C++.
native_libraries: ["libstdc++*", "libc++*", "libgcc_s*", "std::*", "void std::*", "_M_*", "_S_*",
                   execute_native_thread_routine, "boost::*", "libboost_*", thread_proxy, "asio::*", "absl::*",
                   "tbb::*", "libtbb*", "libgomp*", "libomp*", "libiomp5*", "gomp_*", "GOMP_*", "folly::*", "uv_*",
                   "libglib-2*", g_thread_proxy, "libQt?Core*", "libapr-1*", "libnspr4*", pfs_spawn_thread]
native_frames:
  - {tag: inlines-task, match: ["std::thread::_State_impl<*", "std::_Function_handler<*",
                                "std::__future_base::_Task_state<*", "*std::__1::__thread_proxy<*",
                                "std::__1::__function::__func<*", "boost::detail::thread_data<*",
                                "*asio::detail::*::do_complete", "*asio::detail::executor_function::complete<*",
                                "tbb::detail::d?::*::execute"]}
  # These only pass the call on: through a pointer to a function, or because nothing was inlined.
  - {tag: plumbing, match: ["std::thread::_State_impl<*::tuple<* (?)(*", "std::thread::_State_impl<*::tuple<*::?)(*"]}
  - {tag: plumbing, match: ["std::thread::_State_impl<*", "std::_Function_handler<*"],
     calls: ["*std::thread::_Invoker<*", "*std::__invoke*"]}
  # One that returns a value may be where a worker gets its next item.
  - {tag: boxed-call, match: ["std::function<void (*>::operator()", "std::function<void(*>::operator()",
                              "std::move_only_function<void (*>::operator()", "std::move_only_function<void(*>::operator()",
                              "std::_Function_handler<void (*", "std::_Function_handler<void(*",
                              "std::__future_base::_Task_state<*", "std::__1::function<void (*>::operator()",
                              "std::__1::__function::__func<*, void (*"]}
  - {tag: future-wait, match: ["std::__atomic_futex_unsigned_base::_M_futex_wait_until*",
                               "std::__future_base::_State_baseV2::wait*",
                               "std::__future_base::_Async_state_commonV2::_M_*",
                               "std::__1::__assoc_sub_state::*wait*", "std::latch::wait",
                               "boost::detail::shared_state_base::wait*", "folly::futures::detail::waitImpl*"]}
  - {tag: lock-wait, match: ["absl::*Mutex::Lock", "absl::*Mutex::ReaderLock"]}
  - {tag: dispatcher, match: ["*asio::detail::scheduler::run", "*asio::detail::scheduler::do_run_one",
                              "libtbb.so*", "tbb::detail::r1::rml::private_worker::*",
                              "libgomp*", gomp_thread_start, "libomp*", "libiomp5*", __kmp_launch_thread,
                              "folly::*ThreadPoolExecutor::threadRun"]}
threads:
  - {match: libuv-worker, kind: libuv, size: fixed}

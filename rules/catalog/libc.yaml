# glibc, musl and the kernel's own code. Function names matter where a program is linked statically,
# and in a debugger's dump, which may name no module.
native_libraries: [libc.so*, libc-2*, libc.musl*, ld-musl*, ld-linux*, libpthread*, librt*, libm.so*, "[vdso]",
                   "linux-vdso*", "__*", "_IO_*", "_dl_*", "pthread_*", "futex_*", "lll_*", "do_futex_wait*",
                   "sem_*wait*", "cnd_*", "mtx_*", "thrd_*", start_thread, start, _start, _start_c, "libc_start_*",
                   clone, clone3, "<signal handler called>", syscall, syscall_cancel, "epoll_*wait*", poll, ppoll,
                   select, pselect, accept, accept4, read, readv, pread, pread64, write, writev, pwrite, pwrite64,
                   recv, recvfrom, recvmsg, send, sendto, sendmsg, connect, pause, sigwait, sigtimedwait, sigwaitinfo,
                   sigsuspend, sleep, usleep, nanosleep, clock_nanosleep, sched_yield, wait4, waitpid, vfork]
native_frames:
  - {tag: parked, match: [syscall, "*futex_*wait*", "*lll_lock_wait*", "*pthread_cond_*wait*", "*pthread_*join*",
                          "*pthread_mutex_*lock*", "*pthread_rwlock_*lock*", "*pthread_barrier_wait", "*sem_*wait*",
                          "__timedwait*", "*epoll_*wait*", poll, ppoll, "__*poll", select, pselect, "__*select",
                          accept, accept4, "__libc_accept*", read, "__*_read", recv, recvfrom, recvmsg, "__libc_recv*",
                          pause, __libc_pause, "*sigtimedwait", "*sigsuspend", "*nanosleep", "*wait4"]}
  - {tag: lock-wait, match: ["*pthread_mutex_lock*", "*pthread_mutex_timedlock*", "*pthread_mutex_clocklock*",
                             "*pthread_rwlock_*rdlock*", "*pthread_rwlock_*wrlock*"]}
  - {tag: sleep, match: ["*nanosleep"]}
  # No stack tells a poll for work from a task that sleeps, so the name of the sleeping function must.
  - {tag: pacing, calls: ["*sleep*", "*Sleep*"],
     match: ["*idle*", "*Idle*", "*backoff", "*back_off", "*Backoff*", "*backOff", "*heartbeat*", "*Heartbeat*",
             "*watchdog*", "*Watchdog*", "*ticker", "*poller", "*poll_*work*", "*poll_*queue*", "*wait_for_work*",
             "*aitForWork*", "*next_task", "*next_job", "*dequeue", "*::pop", "*_pop", "*::take", "*loop", "*Loop",
             "*worker", "*Worker", "*worker_main", "*workerMain", "*WorkerMain", "*_thread", "*thread_main",
             "*orker::run", "*orker::operator()", "*Pool::run", "*pool::run", "*Pool::work", "*pool::work"]}
  - {tag: io, match: [connect, __libc_connect, getaddrinfo, __GI_getaddrinfo, fsync, fdatasync]}
  - {tag: expected-wait, match: [accept, accept4, "__libc_accept*", "*epoll_*wait*", "*sigtimedwait"]}
  # Clients of databases and of HTTP.
  - {tag: remote-wait, match: [PQexec, PQexecParams, PQexecPrepared, PQgetResult, mysql_real_query, mysql_stmt_execute,
                               redisGetReply, curl_easy_perform]}

# CPython's standard library, 3.9 to 3.14. A frame is matched as module.function.
libraries: [
  builtins., _thread., _queue., _contextvars., _asyncio., _io., _collections_abc., _pydecimal., _weakrefset.,
  _threading_local., _bootsubprocess., _strptime., abc., argparse., ast., asyncio., base64., bdb., bz2., codecs.,
  collections., compression., concurrent., contextlib., copy., csv., ctypes., dataclasses., datetime., decimal.,
  email., encodings., enum., fnmatch., ftplib., functools., genericpath., getpass., glob., gzip., hashlib., heapq.,
  hmac., http., imaplib., importlib., inspect., ipaddress., json., linecache., logging., lzma., multiprocessing.,
  os., pathlib., pdb., pickle., poplib., posixpath., pprint., queue., random., re., runpy., sched., selectors.,
  shutil., signal., smtplib., socket., socketserver., sqlite3., sre_compile., sre_parse., ssl., subprocess.,
  tarfile., tempfile., threading., tokenize., traceback., typing., unittest., urllib., uuid., warnings., weakref.,
  wsgiref., xml., xmlrpc., zipfile., zipimport.]
frames:
  # Calls into C leave no frame, so a loop that is innermost is in its queue's get().
  - {tag: idle, match: [^concurrent.futures.thread._worker, ^multiprocessing.pool.worker], innermost: true}
  - {tag: idle, match: ^concurrent.futures.thread._worker, calls: ^queue.get}
  - {tag: idle, match: ^multiprocessing.pool.worker, calls: ^multiprocessing.queues.get}
  - {tag: idle, match: ^asyncio.base_events._run_once, calls: ^selectors.select}
  # A loop that is written in C, such as uvloop, shows only the frame that started it.
  - {tag: idle, match: ^asyncio.runners.run, innermost: true}
  - {tag: event-loop, match: [^asyncio.base_events._run_once, ^asyncio.runners.run]}
  - {tag: reserved, match: [^multiprocessing.pool._handle_workers, ^multiprocessing.pool._handle_tasks,
                            ^multiprocessing.pool._handle_results]}
  - {tag: queue-take, match: [^queue.get, ^multiprocessing.queues.get]}
  - {tag: acceptor, match: ^socketserver.serve_forever, calls: ^selectors.select}
  - {tag: expected-wait, match: [^socket.accept, ^sched.run]}
  - {tag: future-wait, match: [^concurrent.futures._base.result, ^concurrent.futures._base.exception,
                               ^concurrent.futures._base.wait, ^concurrent.futures._base.as_completed,
                               ^multiprocessing.pool.wait, ^multiprocessing.pool.next]}
  # faulthandler prints no states, so there the innermost frame must tell that a thread waits.
  - {tag: parked, match: [^threading.wait, ^threading.join, ^threading._wait_for_tstate_lock, ^selectors.select],
     innermost: true}
  - {tag: lock-wait, match: ^logging.acquire}
  - {tag: io, match: [^socket.readinto, ^socket.create_connection, ^socket.getaddrinfo, ^subprocess._try_wait,
                      ^subprocess._communicate]}
  - {tag: exit-wait, match: ^concurrent.futures.thread._python_exit}
threads:
  - {match: MainThread, pool: false}
  - {match: "ThreadPoolExecutor-*", default_name: true}
executors:
  - kind: ThreadPoolExecutor
    class: concurrent.futures.thread.ThreadPoolExecutor
    loop: ^concurrent.futures.thread._worker
    # This _shutdown is the module's, which is set when the interpreter exits.
    worker: {class: threading.Thread, pool: executor_reference, queue: work_queue, task: work_item,
             shut_down: _shutdown}
    core: _max_workers
    max: _max_workers
    shut_down: _shutdown
    growth: threads-first
  # Its workers know only their queue, which therefore stands for the pool.
  - kind: multiprocessing ThreadPool
    class: _queue.SimpleQueue
    loop: ^multiprocessing.pool.worker
    worker: {class: threading.Thread, pool: inqueue, queue: inqueue, task: func}
    growth: fixed
queues:
  - {class: _queue.SimpleQueue, array: this}
  - {class: ^queue.Queue, array: queue, capacity: maxsize}
tasks:
  # Of a future's states only PENDING and RUNNING are shorter than eight letters.
  - {class: concurrent.futures.thread._WorkItem, runs: fn | task.0, future: future,
     done: future._state.length >= 8}
  - {class: ^functools.partial, runs: func}
  - {class: ^builtins.method, runs: __func__}
  # What multiprocessing's ThreadPool queues: job, index, function, arguments.
  - {class: ^builtins.tuple, runs: "2"}
waits:
  - {match: ^threading.wait, for: signal, object: self, timeout: timeout}
  - {match: [^threading.join, ^threading._wait_for_tstate_lock], for: join, object: self}
  - {match: ^threading.acquire, for: semaphore, object: self, free: self._value}
  - {match: ^queue.put, for: queue-space, object: self}
  - {match: [^concurrent.futures._base.result, ^concurrent.futures._base.exception], for: future, object: self}
  - {match: ^concurrent.futures._base.wait, for: future, object: not_done,
     needs_all: waiter.stop_on_exception == 0}
  - {match: ^concurrent.futures._base.as_completed, for: future, object: pending}
text_types: [^builtins.str, ^uuid.UUID]
shared_types: [^threading.Thread, ^logging.Logger, ^asyncio.events.AbstractEventLoop,
               ^concurrent.futures._base.Executor]

# Checked against AnyIO 3.6, gunicorn 20.1, SQLAlchemy 1.4, urllib3 1.26 and uvicorn 0.17.
libraries: [
  aiohttp., anyio., asgiref., boto3., botocore., celery., click., django., fastapi., flask., grpc., gunicorn., h11.,
  httpcore., httpx., jinja2., kombu., numpy., opentelemetry., pandas., pika., prometheus_client., psycopg.,
  psycopg2., pydantic., pymongo., pymysql., redis., requests., sentry_sdk., sqlalchemy., starlette., tornado.,
  urllib3., uvicorn., uvloop., waitress., werkzeug.]
frames:
  - {tag: idle, match: anyio._backends._asyncio.run, calls: ^queue.get}
  - {tag: idle, match: ^uvloop.run, innermost: true}
  - {tag: event-loop, match: ^uvloop.run}
  - {tag: request, match: gunicorn.workers.gthread.handle}
  # With every connection taken, gunicorn's own loop waits for a request to end.
  - {tag: selector, match: gunicorn.workers.gthread.run,
     calls: [^selectors.select, ^concurrent.futures._base.wait]}
  - {tag: connection-wait, match: sqlalchemy.pool.impl._do_get, calls: sqlalchemy.util.queue.get}
  - {tag: connection-wait, match: urllib3.connectionpool._get_conn, calls: ^queue.get}
  - {tag: remote-wait, match: [^grpc._channel._blocking, ^grpc._common.wait]}
threads:
  - {match: AnyIO worker thread, name: AnyIO worker thread, kind: AnyIO, usual_max: 40}
executors:
  # The limit and the backlog are those of the default limiter, which the event loop keeps. With several
  # loops, or calls under another limiter, it cannot be told whose a worker is, and usual_max applies.
  - kind: AnyIO
    class: anyio._backends._asyncio.CapacityLimiter
    loop: anyio._backends._asyncio.run
    worker: {class: anyio._backends._asyncio.WorkerThread, pool: sys.modules.anyio.lowlevel._run_vars.data}
    queue: _wait_queue
    core: _total_tokens
    max: _total_tokens
    running: _borrowers.length
    shut_down: "0"
    growth: threads-first
queues:
  - {class: ^collections.OrderedDict, length: length}
resources:
  - kind: SQLAlchemy pool
    class: sqlalchemy.pool.impl.QueuePool
    wait: sqlalchemy.pool.impl._do_get
    name: _orig_logging_name
    size: _pool.maxsize + _max_overflow
    items: _pool.queue
  - kind: urllib3 pool
    class: urllib3.connectionpool.HTTPConnectionPool
    wait: urllib3.connectionpool._get_conn
    name: host
    size: pool.maxsize
    items: pool.queue

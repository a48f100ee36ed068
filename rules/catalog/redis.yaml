# Redis and Valkey. Under load, their I/O threads spin in this loop between requests.
native_libraries: [IOThreadMain]
native_frames:
  - {tag: dispatcher, match: IOThreadMain}

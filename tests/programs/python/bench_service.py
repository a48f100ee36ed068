"""As many threads as it is told, in pools of 20, on varied stacks about 20 frames deep."""

import os
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

LAYERS, WIDTH = 14, 24
random.seed(1)
code = {}
for layer in range(LAYERS):
    source = "".join(f"def step_{layer}_{n}(route):\n    return route[{layer + 1}](route)\n" for n in range(WIDTH))
    exec(compile(source, f"/srv/shop/layer_{layer}.py", "exec"), code)

threads = int(sys.argv[1])
arrived = []
never = threading.Event()
ends = [lambda route: arrived.append(0) or never.wait(), lambda route: arrived.append(0) or time.sleep(86400)]
pools = [ThreadPoolExecutor(20, f"service-{n}") for n in range((threads + 19) // 20)]
for n in range(threads):
    route = [code[f"step_{layer}_{random.randrange(WIDTH)}"] for layer in range(LAYERS)] + [ends[n % 2]]
    pools[n // 20].submit(route[0], route)
while len(arrived) < threads:
    time.sleep(0.01)
print("ready", flush=True)
os.read(0, 1)
os._exit(0)

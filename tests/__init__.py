import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # on tiny networks, torch's threads spend their time waiting

"""Time amrlib's `parse_sents`. amrlib_parsing.py runs this with the Python of amrlib's environment."""

import json
import resource
import sys
import time

from amrlib.models.parse_xfm.inference import Inference

job = json.load(sys.stdin)
parser = Inference(job["folder"], num_beams=job["beam"], device="cpu")
clock = time.process_time if job["processor"] else time.perf_counter
began = clock()
graphs = parser.parse_sents(job["sentences"], add_metadata=False)
seconds, memory = clock() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print("\n" + json.dumps({"seconds": seconds, "memory": memory, "graphs": graphs}))

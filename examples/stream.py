#!/usr/bin/env python3
"""The detector of detector.py as one that stays up and speaks JSON Lines. It does not need the plagbench package.

plagbench tune sample --stream 'python3 examples/stream.py' --grid n=1,2,4
"""

import json
import sys

from detector import DEFAULT_N, align

# A model would be loaded here, once.
for line in sys.stdin:
    pair = json.loads(line)
    detections = [
        {
            "this_offset": passage.start,
            "this_length": passage.end - passage.start,
            "source_offset": passage.source_start,
            "source_length": passage.source_end - passage.source_start,
        }
        for passage in align(pair["susp"], pair["src"], int(pair["parameters"].get("n", DEFAULT_N)))
    ]
    print(json.dumps({"id": pair["id"], "detections": detections}), flush=True)

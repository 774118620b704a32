"""Screens each review with ASReview's default model. Reads its tasks as JSON, and prints each order of reading."""
import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

orders = []
for task in json.load(sys.stdin):
    with open(task["path"], encoding="utf-8") as lines:
        records = pd.DataFrame([json.loads(line) for line in lines if line.strip()])
    labels = records["included"].to_numpy().astype(int)
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    features = cycle.transform(records)
    orders.append([])
    for read in task["starts"]:
        while labels[read].sum() < task["needed"]:
            cycle.fit(features[read], labels[read])
            unread = np.setdiff1d(np.arange(len(labels)), read)
            read += unread[cycle.rank(features[unread])][: task["batch"]].tolist()
        orders[-1].append(read)
print(json.dumps(orders))

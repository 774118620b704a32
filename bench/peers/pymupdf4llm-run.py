"""Converts PDFs with pymupdf4llm, without OCR, and writes each one's pages and CPU time as a JSON line."""

import json
import sys
import time

import onnxruntime


class OneThread(onnxruntime.SessionOptions):
    """Idle threads of its layout model spin, which would count against it as CPU time."""

    def __init__(self):
        super().__init__()
        self.intra_op_num_threads = 1


onnxruntime.SessionOptions = OneThread

import pymupdf4llm  # It loads its model on import.

output, *paths = sys.argv[1:]
with open(output, "a", encoding="utf-8") as lines:
    for path in paths:
        start = time.process_time()
        try:
            chunks = pymupdf4llm.to_markdown(path, page_chunks=True, use_ocr=False, header=False, footer=False)
            result = {"pages": [chunk["text"] for chunk in chunks]}
        except Exception as error:
            result = {"error": str(error)}
        print(json.dumps({"file": path, "cpuSeconds": time.process_time() - start, **result}), file=lines, flush=True)

"""Converts PDFs with pymupdf4llm, without OCR, and writes each one's pages and CPU time as a JSON line."""

import json
import sys
import time

import pymupdf4llm

output, *paths = sys.argv[1:]
with open(output, "w", encoding="utf-8") as lines:
    for path in paths:
        start = time.process_time()
        try:
            chunks = pymupdf4llm.to_markdown(path, page_chunks=True, use_ocr=False, header=False, footer=False)
            result = {"pages": [chunk["text"] for chunk in chunks]}
        except Exception as error:
            result = {"error": str(error)}
        print(json.dumps({"file": path, "cpuSeconds": time.process_time() - start, **result}), file=lines, flush=True)

"""Adds the papers to PaperQA2, then answers one question for each line of input, with its fixed pipeline."""

import asyncio
import json
import logging
import sys


def loopback_only(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"The benchmark reaches only its stand-ins, not {arguments[0]}")


sys.addaudithook(loopback_only)
# It warns at every call that it knows no price for the scripted model.
logging.disable(logging.WARNING)

from paperqa import Docs, Settings  # noqa: E402


async def main(task):
    model = f"openai/{task['model']}"
    embedding = {"api_base": task["embeddingsUrl"], "encoding_format": "float"}
    settings = Settings(
        llm=model,
        summary_llm=model,
        embedding_config={"kwargs": embedding},
        parsing={"use_doc_details": False, "enrichment_llm": model},
    )
    docs = Docs()
    for name, path in task["papers"].items():
        await docs.aadd(path, citation=name, docname=name, settings=settings)
    print(json.dumps({"papers": len(docs.docs)}), flush=True)
    for question in sys.stdin:
        session = await docs.aquery(question.strip(), settings=settings)
        print(json.dumps({"answer": session.answer}), flush=True)


asyncio.run(main(json.loads(sys.argv[1])))

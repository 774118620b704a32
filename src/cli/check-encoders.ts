import type { Finding } from "../chat/adapter.ts";
import type { Encoders } from "../models/encoder.ts";
import { doWithout } from "../retrieval/search.ts";
import { encoderWords } from "../wording/encoders.ts";

/** The Chinese one reaches the multilingual reranker, so that the cache then holds every model. */
const QUESTIONS = ["Is search ready?", "检索准备好了吗？"];

/** Fetches the search models and runs each once. */
export async function checkEncoders(encoders: Encoders): Promise<Finding[]> {
  const [embedder, reranker] = [await encoders.embedder(), await encoders.reranker()];
  const findings: Finding[] = [];
  if (embedder) {
    await embedder.embed(QUESTIONS, "query");
    findings.push({ status: "ok", wording: encoderWords.embeds(embedder.id) });
  }
  const scores = await Promise.all(QUESTIONS.map((question) => reranker?.score(question, ["Yes."]).catch(doWithout)));
  if (scores.every(Boolean)) findings.push({ status: "ok", wording: encoderWords.reranks });
  else if (reranker) findings.push({ status: "warning", wording: encoderWords.noReranker });
  if (!embedder) findings.push({ status: "warning", wording: encoderWords.noEmbedder });
  return findings;
}

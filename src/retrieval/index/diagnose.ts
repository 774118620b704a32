import type { Db } from "mongodb";
import type { Finding } from "../../chat/adapter.ts";
import type { Settings } from "../../settings/settings.ts";
import { vectorIndexWords } from "../../wording/search-index.ts";
import { listVectorIndexes, storedDimensions, vectorIndexFor } from "./atlas-index.ts";
import { passageVectors } from "./rows.ts";

/** For `carrel doctor`. It changes nothing. */
export async function diagnoseVectorIndex(db: Db, settings: Settings): Promise<Finding> {
  if (settings.CARREL_VECTOR_SEARCH === "exact") return { status: "ok", wording: vectorIndexWords.turnedOff };
  const listed = await listVectorIndexes(db);
  if (!listed) return { status: "ok", wording: vectorIndexWords.noAtlas };
  const dimensions = await storedDimensions(db);
  if (!dimensions) return { status: "ok", wording: vectorIndexWords.notNeededYet };
  const { name, definition } = vectorIndexFor(dimensions);
  const index = listed.find((one) => one.name === name);
  if (!index) {
    const wording = vectorIndexWords.missing(name, passageVectors(db).namespace, JSON.stringify(definition));
    return { status: "warning", wording };
  }
  if (index.status === "FAILED") return { status: "fault", wording: vectorIndexWords.failed(name) };
  if (index.queryable === false) return { status: "warning", wording: vectorIndexWords.building(name) };
  return { status: "ok", wording: vectorIndexWords.ready(name) };
}

import type { Db, Filter } from "mongodb";
import type { Claim } from "../../citations/citation.ts";
import type { PersonalData } from "../../commands/command.ts";
import { libraryOf } from "../../library/scope.ts";
import { forgetModelReplies } from "../../models/models.ts";
import { forgetThreads } from "../../storage/checkpoints.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import type { Relation } from "../compare/comparison.ts";
import { type Candidate, candidates, type Survey, surveys, threadOf, updateSurvey } from "./store.ts";

async function eraseSurveys(db: Db, filter: Filter<Survey>): Promise<void> {
  for (const survey of await surveys(db).find(filter).toArray()) {
    await forgetModelReplies(db, [survey.request.id]);
    await forgetThreads(db, new RegExp(`^${threadOf(survey)}$`));
    await candidates(db).deleteMany({ surveyId: survey._id });
    await surveys(db).deleteOne({ _id: survey._id });
  }
}

/** Takes a public paper that has left the library out of a survey, with every sentence that quotes it. */
export async function withdrawPaper(db: Db, { _id, surveyId, paperId = "", fileIds = [] }: Candidate): Promise<void> {
  const survey = await surveys(db).findOne({ _id: surveyId });
  if (!survey) return;
  const stands = ({ citations }: Claim): boolean => !citations.some(({ fileId }) => fileIds.includes(fileId));
  const standing = (relations: Relation[]): Relation[] => relations.filter(({ claims }) => claims.every(stands));
  const findings = survey.findings && {
    ...survey.findings,
    agreements: standing(survey.findings.agreements),
    contradictions: standing(survey.findings.contradictions),
    warnings: survey.findings.warnings.filter(({ sides }) => !sides.some(({ paperIds }) => paperIds.includes(paperId))),
  };
  const parts = survey.parts.map((part) => ({
    ...part,
    paragraphs: part.paragraphs.map((claims) => claims.filter(stands)).filter(({ length }) => length > 0),
    faults: part.faults.map(({ kind }) => ({ kind, remark: "" })),
  }));
  await updateSurvey(db, survey, { parts, ...(findings && { findings }) });
  await forgetModelReplies(db, [survey.request.id]);
  const failure = { code: "file_removed", wording: surveyFaults.removed };
  await candidates(db).updateOne(
    { _id },
    { $set: { status: "failed", failure }, $unset: { quotes: true, cells: true, fileIds: true } },
  );
}

/** A private file's words may be in any heading or sentence, so its surveys go whole. */
export const eraseFileFromSurveys = (db: Db, fileId: string): Promise<void> =>
  eraseSurveys(db, { privateFileIds: fileId });

export async function moveSurveys(db: Db, fromId: string, personId: string): Promise<void> {
  await surveys(db).updateMany({ home: libraryOf(fromId) }, { $set: { home: libraryOf(personId) } });
  await surveys(db).updateMany({ personId: fromId }, { $set: { personId, "request.personId": personId } });
}

export const personalSurveys: PersonalData = {
  name: "surveys",
  async export(db, personId) {
    const own = await surveys(db).find({ personId }).toArray();
    return Promise.all(
      own.map(async ({ _id, name, question, startedAt, status, outline, parts }) => {
        const listed = await candidates(db)
          .find({ surveyId: _id, number: { $exists: true } })
          .toArray();
        const sections = outline?.sections.map(({ heading }, index) => ({
          heading,
          paragraphs: parts.filter(({ section }) => section === index).flatMap(({ paragraphs }) => paragraphs),
        }));
        return { id: name, question, startedAt, status, papers: listed.map(({ found }) => found.title), sections };
      }),
    );
  },
  erase: (db, personId) => eraseSurveys(db, { personId }),
};

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { BSON, Long, MongoClient } from "mongodb";
import { onTestFinished } from "vitest";

const OP_MSG = 2013;
/** The header, the flags and the first section's kind. */
const BODY_AT = 21;
const COMPARISONS = {
  $eq: (value, operand) => value === operand,
  $ne: (value, operand) => value !== operand,
  $gt: (value, operand) => value > operand,
  $gte: (value, operand) => value >= operand,
  $lt: (value, operand) => value < operand,
  $lte: (value, operand) => value <= operand,
  $in: (value, operand) => operand.includes(value),
  $nin: (value, operand) => !operand.includes(value),
};

function demand(holds, message) {
  if (!holds) throw new Error(message);
}

function compileFilter(filter, declared) {
  const tests = Object.entries(filter).flatMap(([path, condition]) => {
    if (["$and", "$or", "$nor"].includes(path)) {
      const parts = condition.map((part) => compileFilter(part, declared));
      if (path === "$and") return parts;
      return [(row) => parts.some((part) => part(row)) === (path === "$or")];
    }
    demand(declared.includes(path), `Path '${path}' needs to be indexed as filter`);
    return Object.entries(typeof condition === "object" ? condition : { $eq: condition }).map(([operator, operand]) => {
      demand(operator in COMPARISONS, `${operator} is not allowed in a filter`);
      const types = new Set([operand].flat().map((value) => typeof value));
      demand(types.size === 1, `${operator} must have values, all of one type`);
      return (row) => COMPARISONS[operator](row[path], operand);
    });
  });
  return (row) => tests.every((passes) => passes(row));
}

function vectorSearch(
  { definition, queryable },
  rows,
  { path, queryVector, limit, filter = {}, numCandidates, exact },
) {
  demand(queryable, "cannot query vector index while in state INITIAL_SYNC");
  const field = definition.fields.find((one) => one.type === "vector" && one.path === path);
  demand(field, `${path} is not indexed as vector`);
  demand(queryVector.length === field.numDimensions, `vector field is indexed with ${field.numDimensions} dimensions`);
  demand(Number.isInteger(limit) && limit > 0, "limit must be a positive integer");
  if (exact) demand(numCandidates === undefined, "numCandidates must be omitted when exact is true");
  else demand(numCandidates >= limit && numCandidates <= 10_000, "numCandidates must be from limit to 10000");
  const declared = definition.fields.filter(({ type }) => type === "filter").map((one) => one.path);
  return rows
    .filter(compileFilter(filter, declared))
    .map((row) => ({ row, vector: row[path].toFloat32Array() }))
    .filter(({ vector }) => vector.length === field.numDimensions)
    .map(({ row, vector }) => ({ row, score: (1 + vector.reduce((sum, x, at) => sum + x * queryVector[at], 0)) / 2 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

/**
 * Stands in for Atlas between the driver and a real mongod: it answers search commands by Atlas's documented rules and
 * passes all else on. `lag()` freezes what searches see, until `catchUp()`. New indexes stay unbuilt while `building`.
 * `refusals` lists the rules that were broken, and `searches` each `$vectorSearch`.
 */
export async function startAtlas(mongoUri) {
  const client = await MongoClient.connect(mongoUri);
  const current = (collection) => client.db().collection(collection).find().toArray();
  let frozen;

  async function aggregate({ aggregate: collection, pipeline: [first, ...later] }) {
    const own = atlas.indexes.filter((index) => index.collection === collection);
    const state = atlas.building ? { status: "BUILDING", queryable: false } : { status: "READY", queryable: true };
    if (first.$listSearchIndexes) return own.map(({ name, type }) => ({ name, type, ...state }));
    demand(first.$vectorSearch, "$vectorSearch is only valid as the first stage in a pipeline");
    atlas.searches.push(first.$vectorSearch);
    const index = own.find(({ name }) => name === first.$vectorSearch.index);
    if (!index) return [];
    const found = vectorSearch({ ...index, ...state }, frozen ?? (await current(collection)), first.$vectorSearch);
    return client
      .db()
      .aggregate([{ $documents: found.map(({ row }) => row) }, ...later])
      .toArray();
  }

  async function createIndexes({ createSearchIndexes: collection, indexes }) {
    demand(!atlas.refusesToCreate, "Command not found");
    demand(await client.db().listCollections({ name: collection }).hasNext(), `${collection} does not exist`);
    for (const index of indexes) {
      const { numDimensions, similarity } = index.definition.fields.find(({ type }) => type === "vector");
      demand(index.type === "vectorSearch" && numDimensions <= 8192, "invalid vector index");
      demand(["cosine", "dotProduct", "euclidean"].includes(similarity), "invalid similarity");
      demand(!atlas.indexes.some(({ name }) => name === index.name), "Duplicate Index");
      demand(atlas.indexes.length < 3, "The maximum number of FTS indexes has been reached for this instance size");
      atlas.indexes.push({ ...index, collection });
    }
    return { indexesCreated: indexes.map(({ name }) => ({ id: name, name })) };
  }

  /** Nothing, for a command that is mongod's. */
  async function answer(command) {
    if (command.createSearchIndexes) return createIndexes(command);
    if (command.dropSearchIndex) {
      atlas.indexes = atlas.indexes.filter(({ name }) => name !== command.name);
      return {};
    }
    if (!command.pipeline?.some((stage) => stage.$vectorSearch || stage.$listSearchIndexes)) return undefined;
    return {
      cursor: { id: Long.ZERO, ns: `${command.$db}.${command.aggregate}`, firstBatch: await aggregate(command) },
    };
  }

  async function handle(message, driver, mongod) {
    const isCommand = message.readInt32LE(12) === OP_MSG && message[BODY_AT - 1] === 0;
    const body = isCommand && message.subarray(BODY_AT, BODY_AT + message.readInt32LE(BODY_AT));
    const reply = await answer(body ? BSON.deserialize(body) : {}).catch(({ message: errmsg }) => {
      atlas.refusals.push(errmsg);
      return { ok: 0, code: 8, errmsg };
    });
    if (!reply) return mongod.write(message);
    const bytes = Buffer.concat([Buffer.alloc(BODY_AT), BSON.serialize({ ok: 1, ...reply })]);
    bytes.writeInt32LE(bytes.length, 0);
    bytes.writeInt32LE(message.readInt32LE(4), 8);
    bytes.writeInt32LE(OP_MSG, 12);
    driver.write(bytes);
  }

  const address = new URL(mongoUri);
  const target = { host: address.hostname, port: Number(address.port), noDelay: true };
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (driver) => {
    const mongod = connect(target);
    for (const socket of [driver, mongod]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => [driver, mongod].map((either) => either.destroy()));
    }
    mongod.pipe(driver);
    let unread = Buffer.alloc(0);
    driver.on("data", (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 4 && unread.length >= unread.readInt32LE(0)) {
        void handle(unread.subarray(0, unread.readInt32LE(0)), driver, mongod);
        unread = unread.subarray(unread.readInt32LE(0));
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  address.port = String(server.address().port);
  onTestFinished(async () => {
    for (const socket of sockets) socket.destroy();
    await Promise.all([client.close(), new Promise((resolve) => server.close(resolve))]);
  });
  const atlas = {
    uri: address.href,
    indexes: [],
    searches: [],
    refusals: [],
    building: false,
    refusesToCreate: false,
    async lag() {
      frozen = await current("passageVectors");
    },
    catchUp() {
      frozen = undefined;
    },
  };
  return atlas;
}

import { personFor } from "../../../src/library/people.ts";
import { issueToken } from "../../../src/library/tokens.ts";
import { startCarrel } from "../../support/carrel.ts";
import { freePort } from "../../support/driver.ts";

/** A program that calls the API with one token. */
export function apiClient(url, token) {
  const send = (method, path, body = undefined, headers = {}) => {
    const isJson = body !== undefined && !(body instanceof FormData) && !headers["content-type"];
    return fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(isJson && { "content-type": "application/json" }),
        ...headers,
      },
      body: isJson ? JSON.stringify(body) : body,
    });
  };
  const call = async (...request) => {
    const response = await send(...request);
    return { http: response.status, ...(await response.json()) };
  };
  return {
    token,
    send,
    call,
    get: (path) => call("GET", path),
    run: (body, headers) => call("POST", "/v1/tasks?wait=30", body, headers),
    ask: (name, body) => call("POST", `/v1/conversations/${name}/questions?wait=30`, body),
    press(task, label, headers) {
      const { id } = task.messages.flatMap(({ buttons }) => buttons).find((button) => button.label === label);
      return call("POST", `/v1/tasks/${task.id}/buttons/${id}?wait=30`, undefined, headers);
    },
  };
}

export function form(fields, ...files) {
  const data = new FormData();
  for (const [name, bytes] of files) data.append("files", new Blob([bytes], { type: "application/pdf" }), name);
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}

export async function startApi({ env = {}, model = undefined } = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const carrel = await startCarrel({ platform: { env: { CARREL_HTTP_PORT: String(port) } }, env, model });
  async function clientFor(name) {
    const account = { platform: "terminal", id: name };
    await personFor(carrel.services.db, account, { platform: "terminal", channel: name, direct: true });
    return apiClient(url, (await issueToken(carrel.services.db, name, account, "")).token);
  }
  const kept = (filename) => carrel.services.db.collection("blobs.files").countDocuments({ filename });
  const [uploadsKept, filesKept] = [() => kept(/^http\/upload\//), () => kept(/^http\//)];
  return { carrel, url, port, uploadsKept, filesKept, me: await clientFor("one"), other: await clientFor("two") };
}

/** Of all calls. A stall is never answered, and with a lost answer the service has acted on the call. */
const SHARES = { 429: 0.02, 500: 0.02, stall: 0.005, lostAnswer: 0.01 };

/** One body that Slack, Discord, Telegram and a model server could each have sent. */
function refuse(response, status) {
  const message = status === 429 ? "Too Many Requests" : "Internal Server Error";
  const wait = status === 429 && { retry_after: 1, parameters: { retry_after: 1 } };
  const body = { ok: false, error_code: status, description: message, message, ...wait };
  response.writeHead(status, { "content-type": "application/json", ...(wait && { "retry-after": "1" }) });
  response.end(JSON.stringify(body));
}

/** Makes a stand-in's server fail some calls while `weather.isOn`, and counts them in `weather.faults`. */
export function injectFaults(server, { fraction }, weather) {
  const [listener] = server.listeners("request");
  server.off("request", listener).on("request", (request, response) => {
    let drawn = weather.isOn ? fraction() : 1;
    const [fault] =
      Object.entries(SHARES).find(([, share]) => {
        drawn -= share;
        return drawn < 0;
      }) ?? [];
    if (!fault) return listener(request, response);
    weather.faults[fault] = (weather.faults[fault] ?? 0) + 1;
    if (fault === "lostAnswer") {
      Object.assign(response, { writeHead: () => response, end: () => response });
      return listener(request, response);
    }
    request.resume();
    if (fault !== "stall") refuse(response, Number(fault));
  });
}

// The container's health check: ends with 0 if the `serve` beside it is well. The image has no curl.
const { CARREL_METRICS_HOST: listening = "", CARREL_METRICS_PORT: port } = process.env;
const host = ["", "0.0.0.0", "::"].includes(listening) ? "127.0.0.1" : listening;
try {
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${port}/healthz`;
  const response = await fetch(url, { signal: AbortSignal.timeout(8000) });
  process.stdout.write(await response.text());
  process.exitCode = response.ok ? 0 : 1;
} catch (error) {
  console.log(`Carrel does not answer on port ${port} (${error.cause?.code ?? error.name}).`);
  process.exitCode = 1;
}

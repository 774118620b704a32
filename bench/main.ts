import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

/** A benchmark is a file NAME.bench.ts whose default export takes `{ data, args }` and returns its figures. */
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.ts"))
  .map((file) => file.replace(".bench.ts", ""));

const { values, positionals } = parseArgs({
  options: { data: { type: "string" } },
  allowPositionals: true,
  strict: false,
});
const [name] = positionals;
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- NAME [--data DIR]\nBenchmarks: ${names.join(", ")}`);
  process.exit(2);
}

const data = values.data
  ? resolve(process.env.INIT_CWD ?? ".", values.data)
  : join(import.meta.dirname, "..", "..", "shared", "corpus");
const { default: run } = await import(`./${name}.bench.ts`);
const figures = await run({ data, args: values });
process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));

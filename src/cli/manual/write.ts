// `npm run docs`: writes the manual's pages that are made from the code.
import { writeFile } from "node:fs/promises";
import { commandsPage } from "./commands-page.ts";
import { settingsPage } from "./settings-page.ts";

for (const [name, text] of Object.entries({ commands: await commandsPage(), settings: settingsPage() })) {
  await writeFile(new URL(`../../../docs/${name}.md`, import.meta.url), text);
  process.stdout.write(`Wrote docs/${name}.md\n`);
}

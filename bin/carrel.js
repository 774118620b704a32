#!/usr/bin/env node
import { join } from "node:path";
import { launch, root } from "./launch.js";

// npm runs scripts from the package's folder, but people name files from where they stand.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

await launch(join(root, "src", "cli", "main.ts"), process.argv.slice(2));

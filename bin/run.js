// Runs a development script (tests, linter, benchmarks) the way bin/carrel.js runs Carrel.
import { join } from "node:path";
import { launch, root } from "./launch.js";

const [script, ...args] = process.argv.slice(2);
await launch(join(root, script), args);

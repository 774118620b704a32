import { drainJob } from "../../chat/drain.ts";
import { allow, deny } from "../allow.ts";
import type { Feature } from "../command.ts";
import { help } from "../help.ts";
import { language } from "../language.ts";
import { link } from "../link.ts";
import { token } from "../token.ts";
import { usage, usageData } from "../usage.ts";

export const people: Feature = {
  commands: [usage, language, link, allow, deny, token, help],
  jobs: [drainJob],
  personalData: [usageData],
};

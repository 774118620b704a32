import { startTelegram } from "../../support/telegram/start-telegram.ts";
import { adapterContract } from "../contract.ts";

adapterContract("Telegram by polling", () => startTelegram({ mode: "polling" }));

import { Background } from "./background.js";
import type { GameApi } from "./workers/game.js";
import type { SessionApi } from "./workers/session.js";
import type { ToolsApi } from "./workers/tools.js";

export const tools = new Background<ToolsApi>(
  () => new Worker(new URL("./workers/tools.ts", import.meta.url), { type: "module" }),
);

export const session = new Background<SessionApi>(
  () => new Worker(new URL("./workers/session.ts", import.meta.url), { type: "module" }),
);

export const game = new Background<GameApi>(
  () => new Worker(new URL("./workers/game.ts", import.meta.url), { type: "module" }),
);

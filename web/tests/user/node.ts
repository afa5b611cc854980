import { openGame } from "tscript-wasm/game";
import { readFolder } from "tscript-wasm/node";

const game = await openGame({ files: readFolder("arena") });
game.run(600_000);
console.log(game.report().summary);

// Arena: two teams fight until one is left.
//
//    tscript run examples/arena                 the match, in real time
//    tscript run examples/arena --fast -- 7     another match, at once

exec("./scripts/weapons.cs");
exec("./scripts/fighter.cs");
exec("./scripts/match.cs");
exec("./mods/suddenDeath.cs");

setRandomSeed($Game::argc > 1 ? $Game::argv1 : 2001);
exec("./scripts/quarry.mis");
Match.start();

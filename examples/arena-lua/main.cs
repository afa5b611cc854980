// The arena with scripts/fighter.cs moved to Lua. The other scripts are unchanged, and it prints the same match.
//
//    tscript run examples/arena-lua --fast

exec("./scripts/weapons.cs");
exec("./scripts/fighter.lua");
exec("./scripts/match.cs");
exec("./mods/suddenDeath.cs");

setRandomSeed($Game::argc > 1 ? $Game::argv1 : 2001);
exec("./scripts/quarry.mis");
Match.start();

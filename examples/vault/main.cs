// Vault, a small game for Torque3D. Collect the coins, shoot the guard, stay out of the lava, and reach the exit.
// Its tests are in tests/, and docs/testing.md explains them.

exec("./scripts/player.cs");
exec("./scripts/crossbow.cs");
exec("./scripts/level.cs");
exec("./scripts/server.cs");
exec("./scripts/client.cs");

createCanvas("Vault");
Canvas.setContent(MainMenu);

// Run with: tscript test examples/vault/tests --game examples/vault

// Each test starts from a fresh boot, and then from here.
function setUp()
{
   Test::click(PlayButton);
   Test::waitUntil("Hud.isAwake()", 1000);
   $client = ClientGroup.getObject(0);
   $hero = $client.player;
}

// Nothing moves by itself, so a test puts the hero where a player would walk.
function walkTo(%object)
{
   $hero.setTransform(%object.getPosition());
   Test::wait(100);
}

function shoot()
{
   Test::press(mouse, button0, 1);
   Test::press(mouse, button0, 0);
   Test::wait(600);
}

function testACoinCountsOnce()
{
   walkTo(Coins.getObject(0));
   Test::equal($client.coins, 1);
   Test::wait(1000);
   Test::equal($client.coins, 1, "coins after standing there");
   Test::equal(Status.getValue(), "Coins: 1");
}

function testTheCrossbowRunsOutOfBolts()
{
   for (%i = 0; %i < 5; %i++)
      shoot();
   Test::equal($hero.bolts, 0);
   Test::equal($hero.getImageState(0), "Empty");
}

function testLavaKillsAndTheHeroComesBack()
{
   walkTo(Pit);
   Test::waitUntil("$hero.getState() $= Dead", 2000);
   Test::equal($client.deaths, 1);
   Test::waitUntil("$client.player != $hero", 3000);
   Test::near($client.player.getPosition(), "0 0 0", 0.01);
}

function testTheExitNeedsTheCoinsAndTheGuard()
{
   foreach (%coin in Coins)
      walkTo(%coin);
   walkTo(Exit);
   Test::equal(Status.getValue(), "Coins: 2", "the guard still stands");

   walkTo(Coins.getObject(0));
   for (%i = 0; %i < 2; %i++)
   {
      shoot();
      Test::touch($hero.lastBolt, Guard);
   }
   Test::waitUntil("!isObject(Guard)", 2000);
   walkTo(Exit);
   Test::equal(Status.getValue(), "You win!");
}

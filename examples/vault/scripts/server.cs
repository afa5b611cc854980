// The server: loading the level, joining, dying and coming back.

function startGame()
{
   exec("./vault.mis");
   new GameConnection(ServerConnection);
   ServerConnection.connectLocal();
}

function GameConnection::onConnect(%client)
{
   %client.coins = 0;
   %client.deaths = 0;
   %client.spawn();
}

function GameConnection::spawn(%client)
{
   %client.player = new Player()
   {
      dataBlock = Person;
      position = "0 0 0";
      client = %client;
      bolts = 3;
   };
   %client.player.mountImage(Crossbow, 0);
   %client.setControlObject(%client.player);
}

function GameConnection::onDeath(%client)
{
   %client.deaths++;
   %client.schedule(2000, spawn);
}

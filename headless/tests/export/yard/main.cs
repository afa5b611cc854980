// A game whose boot stops at a menu, and which loads its datablocks only when its server starts.
exec("gui/menu.gui");

function createServer(%serverType, %level)
{
   deleteDataBlocks();
   new SimGroup(ServerGroup);
   exec("art/datablocks.cs");
   loadMission(%level);
}

function loadMission(%level)
{
   exec(%level);
   Coin.delete();
}

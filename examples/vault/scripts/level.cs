// What the level is made of.

datablock ItemData(Coin)
{
   shapeFile = "../art/coin.dts";
};

function Coin::onCollision(%this, %coin, %player)
{
   if (!isObject(%player.client))
      return;
   %coin.setHidden(true);
   %player.client.coins++;
   commandToClient(%player.client, 'ShowCoins', %player.client.coins);
}

datablock TriggerData(Lava)
{
   tickPeriodMS = 200;
};

function Lava::onTickTrigger(%this, %trigger)
{
   for (%i = 0; %i < %trigger.getNumObjects(); %i++)
      %trigger.getObject(%i).applyDamage(25);
}

datablock TriggerData(Door)
{
   tickPeriodMS = 100;
};

function Door::onEnterTrigger(%this, %trigger, %player)
{
   if (%player.client.coins == Coins.getCount() && !isObject(Guard))
      commandToClient(%player.client, 'Win');
}

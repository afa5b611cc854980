// The client: its screens and its keys.

new GuiControl(MainMenu)
{
   new GuiButtonCtrl(PlayButton) { text = "Play"; command = "startGame();"; };
};

new GuiControl(Hud)
{
   new GuiTextCtrl(Status) { text = "Coins: 0"; };
};

new ActionMap(Keys);
Keys.bind(mouse, button0, fire);

function fire(%isDown)
{
   $mvTriggerCount0++;
}

function GameConnection::initialControlSet(%this)
{
   Canvas.setContent(Hud);
   Keys.push();
}

function clientCmdShowCoins(%count)
{
   Status.setText("Coins: " @ %count);
}

function clientCmdWin()
{
   Status.setText("You win!");
   Keys.pop();
}

// A game with each kind of native that generated code must leave as it is.
$Pref::Server::Port = 28000;
echo(setNetPort($Pref::Server::Port), setNetPort("28001", true));
call("odd\"); name??/");
steamUnlock("*/ \"\n??/", "1 2 3", 0.5);

datablock PlayerData(Armor) { maxEnergy = 60; };
new SimGroup(World) { new Player(Ann) { dataBlock = Armor; }; new Rocket(Red) { position = "0 0 0"; }; };
Ann.setEnergyLevel(5);
Ann.setSkinName("blue");
echo(Ann.getEnergyLevel() SPC Ann.getSkinName());
Red.setFuel(3);
Red.follow(Ann);
echo(Red.getFuel() SPC Red.getTransform());

function GameConnection::onConnect(%this) { echo("connected"); }
new GameConnection(ServerConnection).connectLocal();

function unused(%control, %type, %fadeTime)
{
   playJournal(%type);
   steamFade(%fadeTime, %fadeTime, %type, 1, 2, 3, 4, 5);
   steamFade();
   %control.setText("a");
   new GuiTextCtrl();
   new GuiButtonCtrl();
}
